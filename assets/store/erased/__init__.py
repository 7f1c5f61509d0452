"""Recognising the rows of erased people, so that they stay out."""
