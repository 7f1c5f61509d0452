"""All that is held on one person, for that person to read."""
