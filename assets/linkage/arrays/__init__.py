"""Tools for whole columns at a time. They know nothing of people."""
