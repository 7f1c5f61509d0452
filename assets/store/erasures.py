"""Who has been erased, kept as ids and salted hashes only."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from badgelink.assets.store.authors import author, now
from badgelink.assets.store.database import open_store
from badgelink.assets.store.erased.hashes import Hash
from badgelink.assets.store.keys.ledgers import spent_keys
from badgelink.assets.warehouse import Warehouse


@dataclass(frozen=True)
class Erased:
    """All that erased rows are recognised by."""

    salt: str
    hashes: Mapping[Hash, date]  # each with the day of its erasure
    marks: Mapping[str, list[int]]  # by show/edition, of rows that had left the input
    traces: list[bytes]  # the hashes of version 1
    traces_erased_on: date
    admitted: Mapping[str, set[bytes]]  # by show/edition
    keys: NDArray[np.int64]
    scopes: set[str]  # those that any of the hashes or marks has


def recall_erased(store: Connection) -> Erased | None:
    """None if nobody has been erased."""
    if not (found := store.execute("select salt from erasure_salt").fetchone()):
        return None
    rows = store.execute("select scope, bucket, hash, erased_on from erased_hashes")
    hashes = {Hash(*row[:3]): date.fromisoformat(row[3]) for row in rows}
    admitted: dict[str, set[bytes]] = {}
    for scope, digest in store.execute("select scope, digest from admissions"):
        admitted.setdefault(scope, set()).add(digest)
    [(upgraded_on,)] = store.execute("select erased_on from version_1_erased_on")
    marks: dict[str, list[int]] = {}
    for scope, mixed in store.execute("select scope, mixed from erased_marks"):
        marks.setdefault(scope, []).append(mixed)
    traces = [trace for (trace,) in store.execute("select trace from erased_traces")]
    scopes = {each.scope for each in hashes} | marks.keys()
    return Erased(found[0], hashes, marks, traces, date.fromisoformat(upgraded_on), admitted, spent_keys(store), scopes)


def erasure_times(warehouse: Warehouse) -> dict[str, str]:
    with open_store(warehouse) as store:
        return dict(store.execute("select person_id, erased_at from erasures order by 1"))


def erased_ids(warehouse: Warehouse) -> list[str]:
    return list(erasure_times(warehouse))


def erasures_made(store: Connection) -> int:
    """How many times people have been erased since version 1."""
    return int(store.execute("select count(*) from erasure_log").fetchone()[0])


def erasures_version(warehouse: Warehouse) -> str:
    """Changes whenever the rows that are to be set aside may have, so that rows loaded before then are out of date."""
    counts = ", ".join(
        f"(select count(*) from {table})" for table in ("erasure_log", "erased_hashes", "erased_traces", "admissions")
    )
    with open_store(warehouse) as store:
        return "-".join(map(str, store.execute(f"select {counts}").fetchone()))


def salt(store: Connection) -> str:
    """This warehouse's own salt, made when it is first needed."""
    store.execute(
        "insert into erasure_salt select ? where not exists (select 1 from erasure_salt)", [secrets.token_hex(16)]
    )
    return str(store.execute("select salt from erasure_salt").fetchone()[0])


def add_erasure(store: Connection, person_ids: Collection[str]) -> None:
    store.execute("insert into erasure_log (erased_at) values (?)", [at := now()])
    store.executemany("insert or ignore into erasures values (?, ?)", [(each, at) for each in person_ids])


def add_hashes(store: Connection, hashes: Mapping[Hash, date]) -> None:
    store.executemany(
        "insert into erased_hashes values (?, ?, ?, ?) "
        "on conflict do update set erased_on = max(erased_on, excluded.erased_on)",
        [(*each, day.isoformat()) for each, day in hashes.items()],
    )


def add_admissions(store: Connection, rows: Iterable[tuple[str, bytes]]) -> None:
    """Each is a show/edition and the digest of a row."""
    store.executemany("insert or ignore into admissions values (?, ?, ?, ?)", [(*row, author(), now()) for row in rows])


def drop_admissions(store: Connection, digests: Iterable[bytes]) -> None:
    store.executemany("delete from admissions where digest = ?", [(digest,) for digest in digests])


def add_marks(store: Connection, edition: str, mixed: Iterable[int]) -> None:
    store.executemany("insert or ignore into erased_marks values (?, ?)", [(edition, each) for each in mixed])
