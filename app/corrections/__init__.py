"""Joining and parting companies, and pinning a person's details. The command and the review page both call this."""
