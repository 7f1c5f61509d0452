"""The store's record of keys: a ledger for each edition, and the doubts about rows that could not be followed.

A ledger keeps the keys of rows that have left the input too, for the day they come back.
"""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from sqlite3 import Connection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from badgelink.assets.arrow import from_rows
from badgelink.assets.store.keys.marks import DETAILS, MARKS

ENTRIES = pa.schema(
    [
        ("key", pa.int64()),
        ("is_present", pa.bool_()),
        *((name, pa.int32()) for name in MARKS),
        ("claim_marks", pa.int64()),  # only where version 1 left nothing else to know the row by
    ]
)
DOUBTS = pa.schema([("former_key", pa.int64()), ("key", pa.int64()), ("is_probable", pa.bool_())])

HEIRS = DOUBTS.remove(2)  # without `is_probable`
_SKETCH_SIZE = 200
_NAME = "show || '/' || edition"


@dataclass(frozen=True)
class Summary:
    """What is known of a ledger without reading its entries."""

    former_names: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)  # the names under which its rows may have been erased
    size: int = 0
    sketch: bytes = b""  # of `detail_hashes`, evenly drawn


def summaries(store: Connection) -> dict[str, Summary]:
    """Every ledger's, by its show/edition."""
    rows = store.execute(f"select {_NAME}, former_names, aliases, size, sketch from key_ledgers order by 1")
    return {name: Summary(json.loads(former), json.loads(aliases), *rest) for name, former, aliases, *rest in rows}


def entries_of(store: Connection, names: Iterable[str]) -> pa.Table:
    query = f"select entries from key_ledgers where {_NAME} = ?"
    blobs = [blob for name in names for (blob,) in store.execute(query, [name])]
    return pa.concat_tables([ENTRIES.empty_table(), *(pq.ParquetFile(pa.BufferReader(blob)).read() for blob in blobs)])


def save_ledger(store: Connection, name: str, names: Summary, entries: pa.Table) -> None:
    """Replace an edition's ledger. Its size and sketch are taken afresh from the entries."""
    hashes = np.sort(detail_hashes(entries.filter(entries["is_present"])))
    sketch = hashes[:: len(hashes) // _SKETCH_SIZE + 1].astype("<u8")
    pq.write_table(entries, packed := pa.BufferOutputStream(), compression="none", use_dictionary=False)
    store.execute(
        "insert or replace into key_ledgers values (?, ?, ?, ?, ?, ?, ?)",
        [
            *name.split("/"),
            json.dumps(names.former_names),
            json.dumps(names.aliases),
            len(hashes),
            sketch.tobytes(),
            memoryview(packed.getvalue()),
        ],
    )


def drop_entries(store: Connection, keys: Collection[int]) -> list[tuple[str, pa.Table, pa.Table]]:
    """Take these keys out. Gives each ledger that had any: its name, the entries dropped and the entries kept."""
    changed, unwanted = [], pa.array(list(keys), pa.int64())
    for name, summary in summaries(store).items():
        entries = entries_of(store, [name])
        is_dropped = pc.is_in(entries["key"], unwanted)
        if pc.any(is_dropped).as_py():
            save_ledger(store, name, summary, kept := entries.filter(pc.invert(is_dropped)))
            changed.append((name, entries.filter(is_dropped), kept))
    return changed


def drop_ledger(store: Connection, name: str) -> bool:
    """Whether there was one to drop."""
    return bool(store.execute(f"delete from key_ledgers where {_NAME} = ?", [name]).rowcount)


def detail_hashes(marks: pa.Table, details: Iterable[str] = DETAILS, seed: int = 0) -> NDArray[np.uint64]:
    """One number for each row, which is the same for rows with the same details."""
    mixed = np.full(len(marks), seed, np.uint64)
    for name in details:
        mixed = (mixed + marks[name].to_numpy().astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed


def spent_keys(store: Connection) -> NDArray[np.int64]:
    return np.fromiter((key for (key,) in store.execute("select key from spent_keys")), np.int64)


def spend_keys(store: Connection, keys: Iterable[int]) -> None:
    """Never give these keys out again."""
    store.executemany("insert or ignore into spent_keys values (?)", [(key,) for key in keys])


def save_doubts(store: Connection, doubts: pa.Table, returned_keys: Iterable[int] = ()) -> None:
    """Add doubts. A key that has returned with its own row was nobody else's, which ends the doubts about it."""
    store.executemany("delete from key_doubts where former_key = ?", [(key,) for key in returned_keys])
    rows = zip(*doubts.to_pydict().values(), strict=True)
    store.executemany("insert or replace into key_doubts values (?, ?, ?)", rows)


def probable_heirs(store: Connection) -> pa.Table:
    """Each `key` whose row is probably, though not surely, the one that had `former_key`."""
    return from_rows(store.execute("select former_key, key from key_doubts where is_probable"), HEIRS)


def possible_heirs(store: Connection, keys: Iterable[int]) -> dict[int, set[int]]:
    """For each of these keys whose row could not be followed, the keys of the rows that it may have become."""
    query = """
        with recursive heirs (former_key, key) as (
            select former_key, key from key_doubts where former_key in (select value from json_each(?))
            union select heirs.former_key, later.key from heirs join key_doubts later on later.former_key = heirs.key
        )
        select former_key, key from heirs"""
    found: dict[int, set[int]] = {}
    for former_key, key in store.execute(query, [json.dumps(list(keys))]):
        found.setdefault(former_key, set()).add(key)
    return found
