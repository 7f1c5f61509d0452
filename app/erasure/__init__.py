"""Removing a person from the warehouse, and keeping them out."""
