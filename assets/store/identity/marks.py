"""What a claim to a person id remembers of its registration: a few bits of hash of its name, email and company.

They know somebody again whose registrations have all been replaced by new ones, and keep names out of the store.
"""

import duckdb

# Each part's lowest bit and its width. A missing value is all zeros.
PARTS = {"given": (0, 14), "surname": (14, 14), "email": (28, 14), "company": (42, 14), "initial": (56, 7)}

_GIVEN = "strip_accents(lower(first_name))"
_VALUES = {
    "given": _GIVEN,
    "surname": "strip_accents(lower(last_name))",
    "email": "email",
    "company": "company",
    "initial": f"unicode({_GIVEN})",
}

# As typed, because the matching keys may be spelt otherwise by a later release.
MARKS = " + ".join(
    f"(if({_VALUES[name]} is null, 0, hash({_VALUES[name]}) % {2**width - 1} + 1)::bigint << {low})"
    for name, (low, width) in PARTS.items()
)


def hasher(db: duckdb.DuckDBPyConnection) -> int:
    """Changes when DuckDB's hash does. A hash that is fixed for ever, such as MD5, takes ten times as long."""
    return int(db.execute("select (hash('short', 'a longer piece of text', 7) >> 1)::bigint").fetchall()[0][0])


def part(marks: str, name: str) -> str:
    low, width = PARTS[name]
    return f"(({marks} >> {low}) & {2**width - 1})"
