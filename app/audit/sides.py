"""What may be shown of a sampled pair. Two bare registrations say too little, and their people give away the merge."""

from collections import defaultdict
from collections.abc import Collection

from duckdb import DuckDBPyConnection

from badgelink.app.decisions.keys import among, people_of
from badgelink.assets.reports.evidence import Merge, meeting, merges_of
from badgelink.assets.store.labels import Question

Sides = tuple[set[int], set[int]]


def sides_of(db: DuckDBPyConnection, questions: Collection[Question]) -> dict[int, Sides]:
    """By question id: each of the two registrations, with those that were joined to it before the two were joined.

    A pair is left out if one of its registrations has gone.
    """
    asked = people_of(db, (key for each in questions for key in (each.left_key, each.right_key)))
    theirs = f"""
        select registration_key, person_id from registration_people
        where person_id in (select person_id from registration_people where registration_key in {among(asked)})
    """
    person_of = dict(db.execute(theirs).fetchall())
    merges: dict[str, list[Merge]] = defaultdict(list)
    for merge in merges_of(db, list(person_of)):
        merges[person_of[merge[1]]].append(merge)

    def sides(left_key: int, right_key: int) -> Sides:
        people = {asked[left_key], asked[right_key]}
        met = meeting((merge for person in people for merge in merges[person]), left_key, right_key)
        return met.left, met.right

    return {
        q.question_id: sides(q.left_key, q.right_key) for q in questions if asked.keys() >= {q.left_key, q.right_key}
    }
