"""What the last changes file left a CRM knowing. It holds keys and ids, and no details."""

from collections.abc import Mapping
from sqlite3 import Connection

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from badgelink.assets.store.database import open_store
from badgelink.assets.warehouse import Warehouse


def last_export(warehouse: Warehouse) -> dict[str, pa.Table]:
    """Empty before the first."""
    with open_store(warehouse) as store:
        return _read(store)


def record_export(warehouse: Warehouse, tables: Mapping[str, pa.Table]) -> None:
    with open_store(warehouse) as store:
        _write(store, tables)


def forget_exported(store: Connection, person_ids: list[str]) -> None:
    if (holdings := _read(store).get("holdings")) is not None:
        is_theirs = pc.is_in(holdings["person_id"], pa.array(person_ids, pa.string()))
        _write(store, {"holdings": holdings.filter(pc.invert(is_theirs))})


def _read(store: Connection) -> dict[str, pa.Table]:
    rows = store.execute("select name, parquet from last_export")
    return {name: pq.ParquetFile(pa.BufferReader(blob)).read() for name, blob in rows}


def _write(store: Connection, tables: Mapping[str, pa.Table]) -> None:
    for name, table in tables.items():
        pq.write_table(table, buffer := pa.BufferOutputStream())
        store.execute("insert or replace into last_export values (?, ?)", [name, memoryview(buffer.getvalue())])
