"""Why records were, or were not, taken for one person, in the words and sums that `badgelink explain` prints."""

from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.reports.evidence import pair_between, pair_evidence
from badgelink.assets.reports.evidence_text import (
    counted_rows,
    evidence_table,
    left_out,
    registration_records,
    side_by_side,
)
from badgelink.assets.reports.lookup import Found, Person, Registration, Scan, registrations_of
from badgelink.assets.reports.scan_explanations import explain_scan
from badgelink.assets.text import aligned, counted, percent, printable
from badgelink.assets.warehouse import LOOKALIKES

_OUTCOMES = {
    "merged": "Merged",
    "review": "In review",
    "apart": "Left apart",
    "overruled": "Kept apart by a decision",
    "superseded": "Joined later, on more evidence",
}


def explain(db: DuckDBPyConnection, found: list[Found], most: int | None) -> str:
    """`most` limits how many merges or candidates are worked through."""
    redirects = [
        f"{each.retired_id} is a retired id, and now means {each.person_id}."
        for each in found
        if isinstance(each, Person) and each.retired_id
    ]
    scans = [each for each in found if isinstance(each, Scan)]
    others = [each for each in found if not isinstance(each, Scan)]
    if len(scans) > 1:
        raise BadgelinkError("Scans are compared with people, never with each other. Explain them one at a time.")
    if scans:
        blocks = explain_scan(db, scans[0], others[0].person_id if others else None, most)
    elif len({each.person_id for each in others}) == 2 or _are_two_registrations(others):
        blocks = _pair(db, *others)
    else:
        blocks = _person(db, others[0].person_id, most)
    return "\n\n".join([*map(printable, redirects), *blocks])


def _are_two_registrations(found: list[Person | Registration]) -> bool:
    return len({each for each in found if isinstance(each, Registration)}) == 2


def _person(db: DuckDBPyConnection, person_id: str, most: int | None) -> list[str]:
    theirs = registrations_of(db, person_id)
    records = registration_records(db, [each.registration_key for each in theirs])
    shown = [*records.values()][-5 * most if most else 0 :]
    blocks = [
        f"Person {person_id}: {counted_rows(each.show for each in theirs)}\n"
        + aligned([record.in_short for record in shown])
        + left_out(len(records) - len(shown), "earlier registration")
    ]
    merges = db.execute(
        """
        select pair_id, min((left_key, right_key)), count(*) from merges where left_key in (select unnest(?::bigint[]))
        group by pair_id, if(pair_id is null, (left_key, right_key), null) order by min(match_bits) nulls last, 2
        """,
        [list(records)],
    ).fetchall()
    if merges:
        blocks.append(f"Joined by {counted(len(records) - 1, 'merge')}, the weakest first.")
    for pair_id, (left, right), joins in merges[:most]:
        heading = printable(f"{records[left].full_id} and {records[right].full_id}")
        heading += f", and {counted(joins - 1, 'more identical row')}" if joins > 1 else ""
        blocks.append(heading + "\n" + ("  Merged by a decision." if pair_id is None else _scored(db, pair_id)))
    blocks[-1] += left_out(sum(joins for *_, joins in merges[most:]) if most else 0, "stronger merge")
    return [*blocks, *_questions(db, person_id)]


def _questions(db: DuckDBPyConnection, person_id: str) -> list[str]:
    query = f"select other_id, match_probability from {LOOKALIKES} where person_id = ? order by 2 desc, 1"
    rows = db.execute(query, [person_id]).fetchall()
    lines = [(percent(chance), f"badgelink explain {person_id} {other}") for other, chance in rows]
    return ["In review, as perhaps the same person:\n" + aligned(lines, ">")] if rows else []


def _pair(db: DuckDBPyConnection, left: Person | Registration, right: Person | Registration) -> list[str]:
    is_one = left.person_id == right.person_id
    heading = f"One person: {left.person_id}" if is_one else f"Two people: {left.person_id} and {right.person_id}"
    keys = [_latest_key(db, left), _latest_key(db, right)]
    records = registration_records(db, keys)
    pair_id = pair_between(db, *keys)
    if pair_id is not None:
        why = _scored(db, pair_id)
    elif is_one:
        why = f"A decision joined them. `badgelink explain {left.person_id}` shows all of this person's merges."
    else:
        why = "No score is stored for them: they have too little in common to be candidates for a merge."
    return [heading, side_by_side(*(records[key] for key in keys)), why]


def _latest_key(db: DuckDBPyConnection, found: Person | Registration) -> int:
    registration = found if isinstance(found, Registration) else registrations_of(db, found.person_id)[-1]
    return registration.registration_key


def _scored(db: DuckDBPyConnection, pair_id: int) -> str:
    query = "select outcome, left_rows, right_rows from scored_pairs where pair_id = ?"
    [(outcome, left_rows, right_rows)] = db.execute(query, [pair_id]).fetchall()
    evidence = pair_evidence(db, pair_id)
    pooled = f", on the pooled values of {left_rows:,} and {right_rows:,} registrations" * (left_rows + right_rows > 2)
    return f"  {_OUTCOMES[outcome]}. Compared as '{evidence.model}'{pooled}.\n{evidence_table(evidence)}"
