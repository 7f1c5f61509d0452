"""Keys that stay with a registration or a scan, whatever becomes of its id, its details or its folder.

Decisions, labels and person ids name rows by these keys, so all of them follow a row in the same way.
"""
