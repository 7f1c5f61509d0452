"""A refusal outlives the retention period, as short hashes by which `holders_of` knows the person if they come back."""

from sqlite3 import Connection

import pyarrow as pa

from badgelink.assets.arrow import from_rows

_MARKS = ("given", "surname", "email", "phone", "company")
REFUSERS = pa.schema({"key": pa.int64()} | dict.fromkeys(_MARKS, pa.int32()))


def remember_refusers(store: Connection, entries: pa.Table) -> None:
    """`entries` are ledgers' entries that are being removed. Only those that have a refusal are kept."""
    refusing = {key for (key,) in store.execute("select registration_key from refusals")}
    rows = (row for row in _rows(entries, REFUSERS.names) if row[0] in refusing)
    store.executemany("insert or replace into expired_refusers values (?, ?, ?, ?, ?, ?)", rows)


def expired_refusers(store: Connection) -> pa.Table:
    return from_rows(store.execute(f"select {', '.join(REFUSERS.names)} from expired_refusers"), REFUSERS)


def forget_refusers(store: Connection, entries: pa.Table) -> list[int]:
    """Drop what was kept of somebody who came back and is now erased, and has these entries. Gives the keys."""
    named = {row for row in _rows(entries, ["given", "surname", "email"]) if row[2]}
    stored = store.execute("select key, given, surname, email from expired_refusers")
    keys = [key for key, *marks in stored.fetchall() if tuple(marks) in named]
    store.executemany("delete from expired_refusers where key = ?", [(key,) for key in keys])
    return keys


def _rows(entries: pa.Table, columns: list[str]) -> list[tuple[int, ...]]:
    return list(zip(*entries.select(columns).to_pydict().values(), strict=True))
