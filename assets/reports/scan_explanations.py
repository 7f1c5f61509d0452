"""Whose a scan is: its rival candidates, the chance that it is nobody's, and the sum behind each candidate."""

from decimal import Decimal
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from badgelink.assets.reports.evidence import scan_evidence
from badgelink.assets.reports.evidence_text import (
    Record,
    evidence_table,
    left_out,
    registration_records,
    scan_record,
    side_by_side,
)
from badgelink.assets.reports.lookup import Scan
from badgelink.assets.text import aligned, percent, printable, signed

_STATUSES = {"matched": "matched to {}", "review": "in review; its best candidate is {}", "unmatched": "unmatched"}
_CANDIDATES = """
    select registration_key, person_id, match_bits, match_probability, is_decided
    from scan_candidates join registration_people using (registration_key) where scan_key = ? order by rank
"""


class _Candidate(NamedTuple):
    key: int
    person_id: str
    bits: Decimal
    probability: float
    is_decided: bool


def explain_scan(db: DuckDBPyConnection, scan: Scan, asked_about: str | None, most: int | None) -> list[str]:
    """`asked_about` is a person id, to work through that candidate alone."""
    query = "select status, person_id from scan_matches where scan_key = ?"
    [(status, owner)] = db.execute(query, [scan.scan_key]).fetchall()
    candidates = [_Candidate(*row) for row in db.execute(_CANDIDATES, [scan.scan_key]).fetchall()]
    scanned = scan_record(db, scan)
    records = registration_records(db, [candidate.key for candidate in candidates])
    heading = f"Scan {printable(scan.full_id)}: {_STATUSES[status].format(owner)}"
    blocks = [f"{heading}\n{aligned([scanned.in_short[1:]])}", _rivals(candidates, records)]

    wanted = [candidate for candidate in candidates if asked_about in (None, candidate.person_id)]
    if asked_about and not wanted:
        blocks.append(f"{asked_about} is no candidate: not registered for this edition, or too unlike the scan.")
    for candidate in wanted[:most]:
        blocks += [
            f"Against {candidate.person_id}, on the pooled values of all their registrations:\n"
            + side_by_side(scanned, records[candidate.key]),
            evidence_table(scan_evidence(db, scan.scan_key, candidate.key)),
        ]
        if candidate.is_decided:
            blocks[-1] += "\n  A decision set this probability, whatever the bits say."
    blocks[-1] += left_out(len(wanted[most:]) if most else 0, "weaker candidate")
    return blocks


def _rivals(candidates: list[_Candidate], records: dict[int, Record]) -> str:
    rows = [
        (percent(each.probability), signed(each.bits), each.person_id, *records[each.key].in_short[1:3])
        for each in candidates
    ]
    nobody = round(max(0.0, 1 - sum(each.probability for each in candidates)), 9)
    headings = ("chance", "bits", "owner", "", "")
    return aligned([headings, *rows, (percent(nobody), "", "never registered", "", "")], ">>")
