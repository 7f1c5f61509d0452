"""Errors, time and memory of badgelink, beside Splink. Run with `make bench`."""
