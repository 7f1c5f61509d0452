"""Recording reviewers' decisions, and telling what has become of each."""
