"""The registrations behind each row of a sheet. It may come back many runs later, when its people have regrouped."""

import json
from collections.abc import Iterable
from sqlite3 import Connection

from badgelink.assets.store.claims import Claim


def remember_questions(store: Connection, rows: Iterable[tuple[str, str, str, str]]) -> None:
    """Each row is a question's code, its kind, and its two sides as JSON lists of keys."""
    store.executemany("insert or ignore into sheet_questions values (?, ?, ?, ?)", rows)


def claim_asked(store: Connection, question: str, is_same: bool) -> Claim | None:
    query = "select kind, left_keys, right_keys from sheet_questions where question = ?"
    for kind, left, right in store.execute(query, [question]):
        return Claim(kind, is_same, frozenset(json.loads(left)), frozenset(json.loads(right)))
    return None
