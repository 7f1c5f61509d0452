"""What each outcome of a comparison is worth, and how that is estimated."""
