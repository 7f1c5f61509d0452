"""Visitors by seniority, role and country, with no group so small that it could be told who is in it."""

from collections import defaultdict

import pyarrow as pa

from badgelink.assets.reports.discretion import breakdown
from badgelink.assets.reports.segments import ROLE_NAMES, SENIORITY_NAMES
from badgelink.assets.text import capital

NOT_KNOWN, NOT_SHOWN = "Not known", "In groups too small to show"


def discreet_profiles(profiles: pa.Table) -> pa.Table:
    """The table `profiles` with its values in words, and with the small groups of each edition put together."""
    groups: dict[tuple[str, str, str], dict[str | None, int]] = defaultdict(dict)
    for row in profiles.to_pylist():
        groups[row["show"], row["edition"], row["trait"]][row["value"]] = row["visitors"]
    rows = []
    for (show, edition, trait), visitors in groups.items():
        # That nothing is known of any of them gives nobody away.
        found = breakdown(visitors, {}) if visitors.keys() == {None} else breakdown({}, visitors)
        counts = [
            *((in_words(trait, value), count) for value, count in found.counts.items()),
            (NOT_SHOWN, found.not_shown),
        ]
        rows += [
            dict(zip(profiles.column_names, (show, edition, trait, *each), strict=True)) for each in counts if each[1]
        ]
    return pa.Table.from_pylist(rows, profiles.schema)


def in_words(trait: str, value: str | None) -> str:
    if value is None:
        return NOT_KNOWN
    return capital({"seniority": SENIORITY_NAMES, "role": ROLE_NAMES}.get(trait, {}).get(value, value))
