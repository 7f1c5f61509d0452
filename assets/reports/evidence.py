"""A stored score, read back as the sum that made it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import duckdb

from badgelink.assets.warehouse import records

Merge = tuple[int | None, int, int]  # the scored pair, unless a decision made it, and a registration of each side
Levels = dict[tuple[str, str, int], list[Any]]  # the words and weights of each level, by model, comparison and number


@dataclass(frozen=True)
class Part:
    """One term of the sum. Terms that are no comparison, such as the discount for rivals, have no m or u."""

    field: str
    level: str
    m: float | None
    u: float | None
    bits: Decimal


@dataclass(frozen=True)
class Evidence:
    """The parts' bits and the prior add up exactly to the posterior."""

    model: str
    parts: tuple[Part, ...]
    prior_bits: Decimal
    posterior_bits: Decimal
    probability: float


def pair_evidence(db: duckdb.DuckDBPyConnection, pair_id: int) -> Evidence:
    [pair] = records(db, "from scored_pairs where pair_id = ?", [pair_id])
    return evidence_of(levels_of(db), pair["model"], pair)


def scan_evidence(db: duckdb.DuckDBPyConnection, scan_key: int, registration_key: int) -> Evidence:
    sql = "select * from scan_candidates where scan_key = ? and registration_key = ?"
    return evidence_of(levels_of(db), "scan", records(db, sql, [scan_key, registration_key])[0])


def pair_between(db: duckdb.DuckDBPyConnection, left_key: int, right_key: int) -> int | None:
    """The scored pair that joined two registrations, or that last compared their people, if there is one."""
    sql = """select list(registration_key) from registration_people
             where person_id = (select person_id from registration_people where registration_key = ?)"""
    one, other = (db.execute(sql, [key]).fetchall()[0][0] or [] for key in (left_key, right_key))
    if right_key in one:
        return meeting(merges_of(db, one), left_key, right_key).pair_id
    found = db.execute(
        """select max(pair_id) from scored_pairs
           where left_key in (select unnest($1 || $2)) and right_key in (select unnest($1 || $2))
             and list_contains($1, left_key) <> list_contains($1, right_key)""",
        [one, other],
    )
    return found.fetchall()[0][0]


class Meeting(NamedTuple):
    """The merge that made two registrations one person, and the registrations that each was with until then."""

    pair_id: int | None
    left: set[int]
    right: set[int]


def merges_of(db: duckdb.DuckDBPyConnection, keys: list[int]) -> list[Merge]:
    """The merges among these registrations, which are whole people, in the order made."""
    query = """select pair_id, left_key, right_key from merges
               where left_key in (select unnest(?::bigint[])) order by pair_id nulls first, left_key, right_key"""
    return db.execute(query, [keys]).fetchall()


def meeting(merges: Iterable[Merge], left_key: int, right_key: int) -> Meeting:
    """Replay the merges until the two meet. If they never do, each side is a whole person, and there is no pair."""
    groups = {left_key: {left_key}, right_key: {right_key}}
    for pair_id, left, right in merges:
        joined = groups.get(left, {left}) | groups.get(right, {right})
        if left_key != right_key and {left_key, right_key} <= joined:
            return Meeting(pair_id, groups[left_key], groups[right_key])
        groups.update(dict.fromkeys(joined, joined))
    return Meeting(None, groups[left_key], groups[right_key])


def levels_of(db: duckdb.DuckDBPyConnection) -> Levels:
    rows = db.execute("select model, comparison, level, field, level_name, m, u, is_value_specific from match_weights")
    return {(model, comparison, level): rest for model, comparison, level, *rest in rows.fetchall()}


def evidence_of(levels: Levels, model: str, pair: dict[str, Any]) -> Evidence:
    """The sum behind one row of scores."""
    parts = []
    for comparison in (column.removesuffix("_level") for column in pair if column.endswith("_level")):
        number, bits = pair[f"{comparison}_level"], pair[f"{comparison}_bits"]
        field, level, m, u, is_value_specific = levels[model, comparison, number]
        if number == 0:
            m = u = None
        elif is_value_specific or abs(math.log2(m / u) - float(bits)) > 0.01:
            u = m / 2 ** float(bits)
        parts.append(Part(field, level, m, u, bits))
    discounts = {
        "name_overlap_bits": ("whole name", "commoner together, or in this country, than its parts suggest"),
        "rival_bits": ("rivals", "someone else fits too"),
    }
    parts += [Part(*words, None, None, pair[column]) for column, words in discounts.items() if pair[column]]
    return Evidence(model, tuple(parts), pair["prior_bits"], pair["match_bits"], pair["match_probability"])
