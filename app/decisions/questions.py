"""What a run leaves for a reviewer: doubtful pairs of people, and doubtful scans."""

from typing import Literal, NamedTuple

from duckdb import DuckDBPyConnection

# Once a scan's best candidate is ruled out, a runner-up is asked about only if it is at least this likely.
LEAST_LIKELY_OWNER = 0.05


class Question(NamedTuple):
    """Is the left, a person or a scan, the person on the right? The keys name the rows that were compared."""

    kind: Literal["people", "scan"]
    left_key: int
    right_key: int
    left_id: str
    right_id: str
    match_probability: float
    pair_id: int | None


def pair_questions(db: DuckDBPyConnection) -> list[Question]:
    """The most valuable first."""
    query = """
        select 'people', left_key, right_key, left_person_id, right_person_id, match_probability, pair_id
        from review_queue order by priority desc, left_key, right_key
    """
    return list(map(Question._make, db.execute(query).fetchall()))


def scan_questions(db: DuckDBPyConnection) -> list[Question]:
    """The likeliest leads first, with each scan's candidates together."""
    query = """
        select 'scan', scan_key, candidate.registration_key,
            concat_ws('/', scan.show, scan.edition, exhibitor, scan_id), owner.person_id,
            candidate.match_probability, null
        from scan_matches as scan
        join scan_candidates as candidate using (scan_key)
        join registration_people as owner on owner.registration_key = candidate.registration_key
        where status = 'review' and (rank = 1 or candidate.match_probability >= ?)
        order by scan.match_probability desc, scan_key, rank
    """
    return list(map(Question._make, db.execute(query, [LEAST_LIKELY_OWNER]).fetchall()))
