"""From scored pairs to groups of registrations."""
