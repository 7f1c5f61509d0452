"""How far a result is from a labelled portfolio's truth. Tests and benchmarks share this one scorer.

Errors are counted in pairs of registrations: a false pair was put under one person wrongly, and a missed pair belongs
to one person but was left apart. A registration that the result leaves out counts as a person alone.
"""

from pathlib import Path

import duckdb

Figures = dict[str, float]

# How many registrations each true person shares with each person found.
OVERLAPS = """
create or replace temp table scoring_overlaps as
select true_person, coalesce('found ' || person_id, 'left out ' || registration_id) as person_id, count(*) as shared
from read_csv($truth, all_varchar = true) left join registration_people using (registration_id)
group by all
"""
PAIRS = """
select count(*), sum(size * (size - 1) // 2)
from (select sum(shared) as size from scoring_overlaps group by {people})
"""
# A person found stands for the true person who holds most of their registrations.
SCANS = """
create or replace temp table scoring_scans as
with owners as (
    select person_id, last(true_person order by shared, true_person) as owner from scoring_overlaps group by person_id
)
select
    truth.true_person is not null as has_owner,
    found.person_id is not null as has_candidate,
    found.status is not distinct from 'matched' as is_matched,
    (owners.owner = truth.true_person) is true as is_right,
    found.match_probability
from read_csv($truth, all_varchar = true) as truth
left join scan_matches as found using (scan_id)
left join owners on owners.person_id = 'found ' || found.person_id
"""
SCAN_COUNTS = """
select count(*), count(*) filter (is_matched), count(*) filter (is_matched and not is_right),
       count(*) filter (has_owner and not is_matched)
from scoring_scans
"""
CALIBRATION = """
select coalesce(sum(abs(surplus)) / sum(scans), 0)
from (
    select count(*) as scans, sum(match_probability - is_right::int) as surplus
    from scoring_scans where has_candidate group by least(floor(10 * match_probability), 9)
)
"""
# A merge joins two groups, and is right if the registrations that stand for them are one person's.
MERGE_KINDS = """
with people as (
    select registration_key, true_person
    from read_csv($truth, all_varchar = true) join registration_people using (registration_id)
)
select if(given_level = 1 and surname_level = 1, 'same name', 'near or partial name') as names, model::varchar,
    count(*), avg(match_probability), avg((one.true_person = other.true_person)::int)
from scored_pairs
join people as one on one.registration_key = left_key
join people as other on other.registration_key = right_key
where outcome = 'merged'
group by all
order by names desc, 2
"""


def share(part: float, whole: float) -> float:
    """Where there was nothing to get wrong, nothing was."""
    return part / whole if whole else 1.0


def score_people(truth: Path, db: duckdb.DuckDBPyConnection) -> Figures:
    db.execute(OVERLAPS, {"truth": str(truth)})
    (true_people, true_pairs), (people, pairs), (_, right) = (
        db.execute(PAIRS.format(people=people)).fetchall()[0]
        for people in ("true_person", "person_id", "true_person, person_id")
    )
    return {
        "precision": share(right, pairs),
        "recall": share(right, true_pairs),
        "f1": share(2 * right, pairs + true_pairs),
        "false_pairs": pairs - right,
        "missed_pairs": true_pairs - right,
        "wrong_pairs": pairs + true_pairs - 2 * right,
        "people_count_error": people / true_people - 1,
    }


def score_scans(truth: Path, db: duckdb.DuckDBPyConnection) -> Figures:
    db.execute(SCANS, {"truth": str(truth)})
    scans, matched, wrong, missed = db.execute(SCAN_COUNTS).fetchall()[0]
    return {
        "scans": scans,
        "scan_precision": share(matched - wrong, matched),
        "scans_wrong": wrong,
        "scans_missed": missed,
        "scan_errors": wrong + missed,
        "scan_calibration_error": db.execute(CALIBRATION).fetchall()[0][0],
    }


def merge_kinds(truth: Path, db: duckdb.DuckDBPyConnection) -> list[tuple[str, str, int, float, float]]:
    """For each kind of name and class of pair: the merges, the probability claimed, and the share that is right."""
    return db.execute(MERGE_KINDS, {"truth": str(truth / "registrations.csv")}).fetchall()


def score(truth: Path, db: duckdb.DuckDBPyConnection) -> Figures:
    """Score `registration_people`, and `scan_matches` where both sides have scans. Ids must be unique in `truth`."""
    figures = score_people(truth / "registrations.csv", db)
    if (truth / "scans.csv").exists() and ("scan_matches",) in db.execute("show tables").fetchall():
        figures |= score_scans(truth / "scans.csv", db)
    return figures
