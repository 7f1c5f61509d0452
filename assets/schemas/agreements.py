"""Checks across tables: a table that keeps its own rules can still disagree with those it was built from.

Each rule is a query for the rows that break it, and pandera requires that there are none.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandera.pyarrow as pandera
import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.schemas.validation import faults


class Rule(NamedTuple):
    says: str
    broken_by: str  # a query, which may use the variable merge_at


# Where the values of a column of this name are defined.
_HOMES = {
    "registration_key": ("registrations", "registration_key"),
    "left_key": ("registrations", "registration_key"),
    "right_key": ("registrations", "registration_key"),
    "stint_key": ("registrations", "registration_key"),
    "name_from": ("registrations", "registration_key"),
    "scan_key": ("scans", "scan_key"),
    "person_id": ("registration_people", "person_id"),
    "company_id": ("companies", "company_id"),
    "left_person_id": ("registration_people", "person_id"),
    "right_person_id": ("registration_people", "person_id"),
}
_MAY_NAME_ABSENT_ROWS = ("decision_conflicts",)


def _covers(table: str, parent: str, key: str, one: str) -> Rule:
    return Rule(f"Every {one} has a row", f"from {parent} anti join {table} using ({key})")


def _adds_up(table: str, total: str) -> Rule:
    parts = f"list_sum([*columns(lambda name: name like '%_bits' and name != '{total}')])"
    return Rule("The bits add up to the score", f"from {table} where {parts} is distinct from {total}")


def _follows_from_bits(table: str, where: str = "true") -> Rule:
    # Bits are stored to a hundredth, which moves a probability by less than the tolerance.
    gap = "abs(match_probability - 1 / (1 + 2 ** -match_bits::double))"
    return Rule("The probability is that of the score", f"from {table} where {where} and coalesce({gap} > 0.005, true)")


_SCORES = ("employer_scores", "employer_rescores", "career_scores", "career_rescores")
_RULES = {
    **{table: [_adds_up(table, "score_bits")] for table in _SCORES},
    **{
        table: [_covers(table, "registrations", "registration_key", "registration")]
        for table in ("registration_codes", "stints", "clusters")
    },
    "merges": [
        Rule(
            "A merge is decided, or is above the cut-off",
            "from merges where step != 'decision' and match_probability < getvariable('merge_at')",
        ),
        _follows_from_bits("merges", "step != 'decision'"),
    ],
    "registration_people": [
        _covers("registration_people", "registrations", "registration_key", "registration"),
        Rule(
            "A person's registrations are those that the merges join",
            """with persons as (select registration_key as key, person_id from registration_people),
               joins as (
                   select one.person_id, count(*) as made, count_if(one.person_id != other.person_id) as astray
                   from merges join persons one on one.key = left_key join persons other on other.key = right_key
                   group by all
               )
               from (select person_id, count(*) - 1 as needed from persons group by all)
               left join joins using (person_id) where needed != coalesce(made, 0) or astray > 0""",
        ),
    ],
    "scored_pairs": [
        _adds_up("scored_pairs", "match_bits"),
        _follows_from_bits("scored_pairs"),
        Rule(
            "Every merge has its evidence",
            "from merges anti join scored_pairs using (pair_id, left_key, match_bits) where pair_id is not null",
        ),
    ],
    "scan_candidates": [
        _adds_up("scan_candidates", "match_bits"),
        _follows_from_bits("scan_candidates", "not is_decided"),
    ],
    "scan_matches": [_covers("scan_matches", "scans", "scan_key", "scan")],
    "people": [_covers("people", "registration_people", "person_id", "person")],
}

_ACCOUNTS = Rule(
    "The rows accepted from an edition's files are those in its results",
    """with files as (
           select "show", edition, kind, sum(rows_read - rows_rejected) as expected from source_files
           where kind != 'checkins' group by all
       ),
       results as (
           select "show", edition, 'registrations' as kind, count(*) as found from registration_people group by all
           union all
           select "show", edition, 'scans' as kind, count(*) as found from scan_matches group by all
       )
       from files full join results using ("show", edition, kind) where coalesce(expected, 0) != coalesce(found, 0)""",
)


def rules_for(schema: pandera.DataFrameSchema) -> list[Rule]:
    """A table's keys resolve, and some tables have rules of their own."""
    return [*_key_rules(str(schema.name), list(schema.columns)), *_RULES.get(str(schema.name), ())]


def agreement_faults(db: DuckDBPyConnection, schema: pandera.DataFrameSchema, merge_at: float) -> list[str]:
    """The rules that a table breaks. Empty if it breaks none."""
    db.execute("set variable merge_at = ?", [merge_at])
    return _faults(db, str(schema.name), rules_for(schema))


def account_faults(db: DuckDBPyConnection) -> list[str]:
    """No row of any edition may be lost, or gained, between the files and the results."""
    return _faults(db, "report", [_ACCOUNTS])


def _key_rules(table: str, columns: Sequence[str]) -> Iterator[Rule]:
    if table.startswith("raw_") or table in _MAY_NAME_ABSENT_ROWS:
        return
    for column in columns:
        home, key = _HOMES.get(column, (table, column))
        if home != table:
            query = f"from {table} t anti join {home} on {home}.{key} = t.{column} where t.{column} is not null"
            yield Rule(f"Each {column} is in {home}", query)


def _faults(db: DuckDBPyConnection, table: str, rules: Sequence[Rule]) -> list[str]:
    broken = {rule.says: len(db.sql(rule.broken_by)) for rule in rules}
    columns = {
        says: pandera.Column(checks=pandera.Check.eq(0, error=f"does not hold for {rows:,} rows"))
        for says, rows in broken.items()
    }
    return faults(pandera.DataFrameSchema(columns, name=table), pa.Table.from_pylist([broken]))
