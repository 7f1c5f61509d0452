"""Entering in the ledgers the keys that version 1 of the store used, which were made from ids alone.

The published database still has each row as it was then, whatever has happened to the input since. For a row that it
lacks, or if it was deleted, there are only the few bits of hash that the row's claim to a person id carries.
"""

from contextlib import suppress
from sqlite3 import Connection
from threading import Lock

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store import person_ids
from badgelink.assets.store.database import open_store
from badgelink.assets.store.identity.marks import MARKS as CLAIM_MARKS
from badgelink.assets.store.identity.marks import hasher
from badgelink.assets.store.keys import ledgers
from badgelink.assets.store.keys.marks import MARKS, marks_of
from badgelink.assets.store.refusals import adopt_refusals
from badgelink.assets.warehouse import Warehouse, connect

_ADOPTING = Lock()  # other threads wait here, as a wait for the store would time out on a large portfolio
_PENDING = "select 1 from keys_to_adopt"

# Version 1 kept a claim for everybody who had ever had an id. All but its present holder get a key of their own.
# Where nothing says which of several that is, the old key is left to none of them.
_REKEYED = """
select c.registration_key as former_key, marks, person, position,
    case
        when holder is not null then marks in (holder, -1)
        else min(marks) over alike = max(marks) over alike
    end as is_holder,
    if(is_holder, former_key, (md5_number(former_key || '/' || marks) >> 65)::bigint) as key,
    holder is not null as is_published
from claims c left join holders using (registration_key)
window alike as (partition by c.registration_key)
"""

# An erased row has no claim, but a decision may still name its key.
_NAMED = """
select key from decision_sides join decisions using (decision_id) where kind != 'scan' or side = 'right'
union select left_key from sample_pairs union select right_key from sample_pairs
union select value from sheet_questions, json_each(right_keys)
union select value from sheet_questions, json_each(left_keys) where kind != 'scan'
"""


def adopt_keys(warehouse: Warehouse) -> None:
    """Do so if it has not been done. It must come before the database that version 1 published is replaced."""
    with _ADOPTING, open_store(warehouse) as store:
        if not store.execute(_PENDING).fetchall():
            return
        store.execute("begin immediate")
        if store.execute(_PENDING).fetchall():  # unless another process got there first
            _adopt(warehouse, store)
            with suppress(BadgelinkError), warehouse.read() as db:  # unless it was deleted
                adopt_refusals(store, db)


def _adopt(warehouse: Warehouse, store: Connection) -> None:
    with connect() as db:
        claims = person_ids.read_claims(store, hasher(db))
        orphans = pa.array([key for (key,) in store.execute(_NAMED)], pa.int64())
        for edition in claims.keys() | _published_editions(warehouse):
            held = claims.get(edition, np.empty(0, person_ids.CLAIM))
            keys = _adopt_edition(store, db, edition, held, *_published_rows(warehouse, edition))
            orphans = orphans.filter(pc.invert(pc.is_in(orphans, keys)))
        ledgers.spend_keys(store, orphans.to_pylist())
        store.execute("delete from keys_to_adopt")


def _adopt_edition(
    store: Connection,
    db: DuckDBPyConnection,
    edition: person_ids.EditionName,
    claims: np.ndarray,
    registrations: pa.Table | None,
    scans: pa.Table | None,
) -> pa.ChunkedArray:
    """Write one edition's ledger, and give its keys."""
    parts = [ledgers.ENTRIES.empty_table()]
    db.execute("create or replace temp view holders as select 0::bigint as registration_key, 0 as holder limit 0")
    if registrations is not None and scans is not None:
        marks = marks_of(registrations, scans)
        columns = {"is_present": pa.repeat(True, len(marks)), "claim_marks": pa.nulls(len(marks), pa.int64())}
        columns["key"] = np.append(registrations["registration_key"].to_numpy(), scans["scan_key"].to_numpy())
        parts.append(pa.table(columns | {name: marks[name] for name in MARKS}, schema=ledgers.ENTRIES))
        db.register("published", registrations)
        db.execute(
            f"create or replace temp view holders as select registration_key, {CLAIM_MARKS} as holder from published"
        )
    db.register("claims", pa.table(person_ids.columns_of(claims) | {"position": np.arange(len(claims))}))
    db.execute(f"create or replace temp table rekeyed as {_REKEYED}")

    unpublished = f"""
        select distinct key, false as is_present, {", ".join(f"0 as {name}" for name in MARKS)}, marks as claim_marks
        from rekeyed where not (is_holder and is_published)"""
    parts.append(db.sql(unpublished).to_arrow_table().cast(ledgers.ENTRIES))
    entries = pa.concat_tables(parts)
    ledgers.save_ledger(store, "/".join(edition), ledgers.Summary(), entries)

    doubts = db.sql("select distinct former_key, key, false from rekeyed where not is_holder and not is_published")
    ledgers.save_doubts(store, doubts.to_arrow_table().rename_columns(ledgers.DOUBTS.names))
    keys = db.sql("select key from rekeyed order by position").fetchnumpy()["key"]
    if not np.array_equal(keys, claims["registration_key"]):
        person_ids.rekey_claims(store, edition, keys)
    return entries["key"]


def _published_editions(warehouse: Warehouse) -> set[person_ids.EditionName]:
    try:
        with warehouse.read() as db:
            return set(
                db.sql('select "show", edition from registrations union select "show", edition from scans').fetchall()
            )
    except BadgelinkError:
        return set()


def _published_rows(warehouse: Warehouse, edition: person_ids.EditionName) -> list[pa.Table | None]:
    try:
        with warehouse.read() as db:
            queries = (f'from {table} where "show" = ? and edition = ?' for table in ("registrations", "scans"))
            return [db.sql(query, params=edition).to_arrow_table() for query in queries]
    except BadgelinkError:  # deleted or damaged, which the manual says that a run puts right
        return [None, None]
