"""Removing people who have not been seen for the retention period, and keeping the totals that counted them."""
