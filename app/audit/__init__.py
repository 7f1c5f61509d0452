"""Drawing pairs to label, reading the labels back, and comparing two warehouses."""
