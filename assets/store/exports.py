"""Each feed's place: what its last changes file left a CRM knowing. That is keys, ids and hashes."""

from collections.abc import Mapping
from sqlite3 import Connection

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from badgelink.assets.store.database import open_store
from badgelink.assets.warehouse import Warehouse

VERSION_1_FEED = "version 1"
NAMED, BY_FOLDER = "name:", "folder:"  # how the key of any other feed starts


def feeds(warehouse: Warehouse) -> set[str]:
    with open_store(warehouse) as store:
        return {feed for (feed,) in store.execute("select distinct feed from feeds")}


def last_export(warehouse: Warehouse, feed: str) -> dict[str, pa.Table]:
    with open_store(warehouse) as store:
        rows = store.execute("select name, parquet from feeds where feed = ?", [feed])
        return {name: _unpacked(blob) for name, blob in rows}


def record_export(warehouse: Warehouse, feed: str, tables: Mapping[str, pa.Table]) -> None:
    with open_store(warehouse) as store:
        for name, table in tables.items():
            _write(store, feed, name, table)


def feeds_holding(store: Connection, person_ids: list[str]) -> list[str]:
    """The feeds whose CRM has any of these people."""
    found = []
    for feed, blob in store.execute("select feed, parquet from feeds where name = 'holdings' order by 1"):
        held = pq.ParquetFile(pa.BufferReader(blob)).read(["person_id"])["person_id"]
        found += [feed] if pc.any(pc.is_in(held, pa.array(person_ids, pa.string()))).as_py() else []
    return found


def in_words(feed: str) -> str:
    if feed == VERSION_1_FEED:
        return "wherever release 0.1.0 exported to"
    return f"--feed {feed.removeprefix(NAMED)}" if feed.startswith(NAMED) else f"--to {feed.removeprefix(BY_FOLDER)}"


def forget_exported(store: Connection, person_ids: list[str]) -> None:
    """Drop these people's registrations, and the hash of their details, from every feed's place."""
    for feed, name in store.execute("select feed, name from feeds where name in ('holdings', 'details')").fetchall():
        [(blob,)] = store.execute("select parquet from feeds where feed = ? and name = ?", [feed, name])
        held = _unpacked(blob)
        if pc.any(is_theirs := pc.is_in(held["person_id"], pa.array(person_ids, pa.string()))).as_py():
            _write(store, feed, name, held.filter(pc.invert(is_theirs)))


def _unpacked(blob: bytes) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(blob)).read()


def _write(store: Connection, feed: str, name: str, table: pa.Table) -> None:
    pq.write_table(table, buffer := pa.BufferOutputStream(), compression="zstd")
    store.execute("insert or replace into feeds values (?, ?, ?)", [feed, name, memoryview(buffer.getvalue())])
