"""How two records are compared. Each comparison has a file, with its column, levels, judge and dependencies."""
