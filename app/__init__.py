"""The command line and the review page."""
