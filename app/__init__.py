"""What people do with a warehouse: commands, review, audit, export, erasure, and the simulator."""
