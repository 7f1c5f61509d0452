"""What is kept of editions that are older than the retention period: their totals, and how those who stay attended."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.arrow import from_rows
from badgelink.assets.store.keys.ledgers import summaries

_ATTENDANCES = pa.schema(dict.fromkeys(("show", "edition", "id_then", "standing"), pa.string()))

_TOTALS = """select to_json(totals) from edition_attendance as totals where "show" || '/' || edition = ?"""
_STAYING = """
select person_id, "show" || '/' || edition as name, standing from attendances anti join expired_people using (person_id)
where name = ?
"""
_HELD = """
with staying as (from people anti join expired_people using (person_id))
select person_id from staying union all select old_person_id from person_redirects semi join staying using (person_id)
"""


@dataclass(frozen=True)
class Closed:
    closed_as: str  # its show/edition at the time
    size: int
    facts: dict[str, Any] | None
    totals: str | None


def closed_editions(store: Connection) -> dict[str, Closed]:
    """By the show/edition that each has now."""
    rows = store.execute("select name, size, facts, totals from closed_editions").fetchall()
    ledgers = summaries(store) if rows else {}
    renamed = {former: name for name, each in ledgers.items() for former in each.former_names if former not in ledgers}
    return {
        renamed.get(name, name): Closed(name, size, json.loads(facts or "null"), totals)
        for name, size, facts, totals in rows
    }


def close_editions(store: Connection, db: DuckDBPyConnection, facts: Mapping[str, dict[str, Any] | None]) -> None:
    """Close these editions as the published `db` has them, and forget the attendances of all who do not stay in it."""
    ledgers = summaries(store)
    held = {person_id for (person_id,) in db.execute(_HELD).fetchall()}
    forget_attendances(store, {each for (each,) in store.execute("select person_id from past_attendances")} - held)
    for name, own in facts.items():
        [totals] = db.execute(_TOTALS, [name]).fetchone() or [None]
        row = [name, ledgers[name].size, own and json.dumps(own, default=str), totals]
        store.execute("insert into closed_editions values (?, ?, ?, ?)", row)
        store.executemany("insert into past_attendances values (?, ?, ?)", db.execute(_STAYING, [name]).fetchall())


def past_attendances(store: Connection, *, editions: Iterable[str] = (), person_ids: Iterable[str] = ()) -> pa.Table:
    """The attendances at any of these editions, and those of any of these people."""
    closed = closed_editions(store)
    now_named = {each.closed_as: name.split("/") for name, each in closed.items()}
    rows = store.execute(
        "select name, person_id, standing from past_attendances "
        "where name in (select value from json_each(?)) or person_id in (select value from json_each(?)) order by 1, 2",
        [json.dumps([closed[name].closed_as for name in editions]), json.dumps(list(person_ids))],
    )
    return from_rows([(*now_named[name], person_id, standing) for name, person_id, standing in rows], _ATTENDANCES)


def forget_attendances(store: Connection, person_ids: Iterable[str]) -> None:
    store.executemany("delete from past_attendances where person_id = ?", [(each,) for each in person_ids])
