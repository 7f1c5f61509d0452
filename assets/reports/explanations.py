"""Why records were, or were not, taken for one person, in the words and sums that `badgelink explain` prints."""

from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.evidence import pair_between, pair_evidence, scan_evidence
from badgelink.assets.lookup import Found, Person, Registration, Scan
from badgelink.assets.reports.evidence_text import (
    Record,
    evidence_table,
    registration_records,
    scan_record,
    side_by_side,
)
from badgelink.assets.reports.text import aligned, counted, percent, printable, signed

_OUTCOMES = {
    "merged": "Merged",
    "review": "In review",
    "apart": "Left apart",
    "overruled": "Kept apart by a decision",
    "superseded": "Scored again later, after one side had grown",
}
_STATUSES = {"matched": "matched to {}", "review": "in review; its best candidate is {}", "unmatched": "unmatched"}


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
        blocks = _scan(db, scans[0], others[0].person_id if others else None, most)
    elif len({each.person_id for each in others}) == 1 and not _are_two_registrations(others):
        blocks = _person(db, others[0].person_id, most)
    else:
        blocks = _pair(db, *others)
    return "\n\n".join([*map(printable, redirects), *blocks])


def _are_two_registrations(found: list[Person | Registration]) -> bool:
    return len({each for each in found if isinstance(each, Registration)}) == 2


def _keys(db: DuckDBPyConnection, person_id: str) -> list[int]:
    rows = db.execute("select registration_key from registration_people where person_id = ?", [person_id]).fetchall()
    return [key for (key,) in rows]


def _person(db: DuckDBPyConnection, person_id: str, most: int | None) -> list[str]:
    records = registration_records(db, _keys(db, person_id))
    shown = [*records.values()][-5 * most if most else 0 :]
    blocks = [
        f"Person {person_id}: {counted(len(records), 'registration')}\n"
        + aligned([record.in_short for record in shown])
        + _left_out(len(records) - len(shown), "earlier registration")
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
    blocks[-1] += _left_out(sum(joins for *_, joins in merges[most:]) if most else 0, "stronger merge")
    return [*blocks, *_questions(db, person_id)]


def _questions(db: DuckDBPyConnection, person_id: str) -> list[str]:
    rows = db.execute(
        """
        select if(left_person_id = $id, right_person_id, left_person_id), match_probability
        from review_queue where $id in (left_person_id, right_person_id) order by 2 desc, 1
        """,
        {"id": person_id},
    ).fetchall()
    lines = [(percent(chance), f"badgelink explain {person_id} {other}") for other, chance in rows]
    return ["In review, as perhaps the same person:\n" + aligned(lines, ">")] if rows else []


def _pair(db: DuckDBPyConnection, left: Person | Registration, right: Person | Registration) -> list[str]:
    is_one_person = left.person_id == right.person_id
    blocks = [
        f"One person: {left.person_id}" if is_one_person else f"Two people: {left.person_id} and {right.person_id}"
    ]
    pair_id, keys = None, []
    if isinstance(left, Registration) and isinstance(right, Registration):
        keys = [left.registration_key, right.registration_key]
        pair_id = pair_between(db, *keys)
    if pair_id is None and not is_one_person:
        pair_id = _last_comparison(db, left.person_id, right.person_id)
    if pair_id is not None and not keys:
        [keys] = db.execute("select left_key, right_key from scored_pairs where pair_id = ?", [pair_id]).fetchall()
    if keys:
        records = registration_records(db, keys)
        blocks.append(side_by_side(*(records[key] for key in keys)))
    if pair_id is not None:
        return [*blocks, _scored(db, pair_id)]
    if is_one_person:
        return [
            *blocks,
            f"A decision joined them. `badgelink explain {left.person_id}` shows all of this person's merges.",
        ]
    return [*blocks, "No score is stored for them: they have too little in common to be candidates for a merge."]


def _last_comparison(db: DuckDBPyConnection, one: str, other: str) -> int | None:
    rows = db.execute(
        """
        with sides as (select registration_key, person_id from registration_people where person_id in (?, ?))
        select pair_id from scored_pairs
        join sides as a on a.registration_key = left_key
        join sides as b on b.registration_key = right_key
        where a.person_id != b.person_id
        order by outcome = 'superseded', left_rows + right_rows desc, match_bits desc, pair_id limit 1
        """,
        [one, other],
    ).fetchall()
    return rows[0][0] if rows else None


def _scored(db: DuckDBPyConnection, pair_id: int) -> str:
    query = "select outcome, left_rows, right_rows from scored_pairs where pair_id = ?"
    [(outcome, left_rows, right_rows)] = db.execute(query, [pair_id]).fetchall()
    evidence = pair_evidence(db, pair_id)
    pooled = f", on the pooled values of {left_rows:,} and {right_rows:,} registrations" * (left_rows + right_rows > 2)
    return f"  {_OUTCOMES[outcome]}. Compared as '{evidence.model}'{pooled}.\n{evidence_table(evidence)}"


def _scan(db: DuckDBPyConnection, scan: Scan, asked_about: str | None, most: int | None) -> list[str]:
    [(status, owner)] = db.execute(
        "select status, person_id from scan_matches where scan_key = ?", [scan.scan_key]
    ).fetchall()
    candidates = db.execute(
        """
        select registration_key, person_id, match_bits, match_probability, is_decided
        from scan_candidates join registration_people using (registration_key) where scan_key = ? order by rank
        """,
        [scan.scan_key],
    ).fetchall()
    scanned = scan_record(db, scan)
    records = registration_records(db, [key for key, *_ in candidates])
    rivals = [
        (percent(chance), signed(bits), person, *records[key].in_short[1:3], "decided by a reviewer" * is_decided)
        for key, person, bits, chance, is_decided in candidates
    ]
    nobody = round(max(0.0, 1 - sum(row[3] for row in candidates)), 9)
    blocks = [
        f"Scan {printable(scan.full_id)}: {_STATUSES[status].format(owner)}\n" + aligned([scanned.in_short[1:]]),
        "Its owner is one of:\n"
        + aligned(
            [("chance", "bits", "person", "", "", ""), *rivals, (percent(nobody), "", "never registered", "", "", "")],
            ">>",
        ),
    ]
    wanted = [row for row in candidates if asked_about in (None, row[1])]
    if asked_about and not wanted:
        blocks.append(f"{asked_about} is no candidate: not registered for this edition, or too unlike the scan.")
    blocks += [_candidate(db, scan, scanned, records[key], key, person) for key, person, *_ in wanted[:most]]
    blocks[-1] += _left_out(len(wanted[most:]) if most else 0, "weaker candidate")
    return blocks


def _candidate(db: DuckDBPyConnection, scan: Scan, scanned: Record, record: Record, key: int, person: str) -> str:
    table = evidence_table(scan_evidence(db, scan.scan_key, key))
    return f"Against {person}, with all that is known of them:\n{side_by_side(scanned, record)}\n\n{table}"


def _left_out(count: int, what: str) -> str:
    return f"\n  --all shows {counted(count, what)} too." if count else ""
