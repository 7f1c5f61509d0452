"""Is this registration still the same person's? An id alone cannot say: tickets change hands, exports are renumbered.

A registration's marks are a few bits of hash each of its name, email and company, packed into one integer.
They are enough to notice another holder, and keep names in clear text out of the store.
"""

import duckdb

from badgelink.assets.store.person_ids import UNKNOWN_MARKS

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


def same_holder(old: str, new: str, has_own_email: str) -> str:
    """SQL: the name stayed or was put in order, or the person's own email stayed and half the name was corrected."""

    def same(name: str, other: str | None = None) -> str:
        return f"{part(old, name)} = {part(new, other or name)}"

    return f"""(
        {old} in ({new}, {UNKNOWN_MARKS})
        or {same("given")} and {same("surname")}
        or {same("given", "surname")} and {same("surname", "given")}
        or {has_own_email} and {same("email")} and {same("initial")} and ({same("given")} or {same("surname")})
    )"""
