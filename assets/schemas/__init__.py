"""Every table that Python writes, as a pandera model, and the checks that tables must pass.

A column is described once, here or in its dbt contract. The checks, Dagster's metadata, the comments in the published
file and the manual's table reference all derive from that.
"""
