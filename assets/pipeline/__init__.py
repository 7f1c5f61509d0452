"""A run: what has changed, the stages that bring a draft warehouse up to date, their checks, and their assets."""
