"""How and when things run: definitions, partitions, schedule, sensor and publishing."""
