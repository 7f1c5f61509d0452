"""What cannot be rebuilt from the input: decisions, labels, person ids, erasures and exports."""
