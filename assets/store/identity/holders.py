"""Whose a registration is, or was: the store still knows something of rows that have left the input."""

from sqlite3 import Connection

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.arrow import from_rows
from badgelink.assets.fields import CONTACTS
from badgelink.assets.store.identity.person_ids import spelt
from badgelink.assets.store.keys import ledgers
from badgelink.assets.store.person_ids import CLAIM, columns_of, read_claims
from badgelink.assets.store.retention.refusers import REFUSERS, expired_refusers
from badgelink.assets.warehouse import connect

_PRESENT = "select key, person_id from holder_keys join registration_people on registration_key = key"

# Beside a name, each of these would have linked the row, had it stayed. Two people never share an address and a name.
_ALIKE = (
    "here.email = gone.email and gone.email != 0 and (here.given = gone.given or here.surname = gone.surname"
    " or here.given = gone.surname or (gone.given = 0 and gone.surname = 0))",
    *(
        f"(here.given, here.surname, here.{mark}) = (gone.given, gone.surname, gone.{mark})"
        f" and gone.surname != 0 and gone.{mark} != 0"
        for mark in ("phone", "company")
    ),
)

_ABSENT = f"""
with gone as (from holder_entries semi join holder_absent using (key)),
here as (select * from holder_entries join registration_people on registration_key = key),
claimed as (
    select key, {spelt("person")} as old_person_id from holder_absent join holder_claims on registration_key = key
),
redirected as (
    select key, coalesce(person_id, old_person_id) as person_id
    from claimed left join person_redirects using (old_person_id)
)
select key, person_id from redirected semi join registration_people using (person_id)
union select former_key, person_id from holder_heirs join registration_people on registration_key = key
{" ".join(f"union select gone.key, person_id from gone join here on {alike}" for alike in _ALIKE)}
"""

_LAST_REGISTERED = """
select max(year), nullif(max(time), 0)::bigint * 60 + 59 from entries semi join claims on key = registration_key
"""


def holders_of(store: Connection, db: DuckDBPyConnection, keys: pa.ChunkedArray) -> pa.Table:
    """`key` and `person_id`, for each of this run's people whose row that key is or may have been.

    A row that has left is theirs if it had their id, if one of their rows may be it, or if one is much like it. That
    errs towards too many, so it is for withholding, and never for merging.
    """
    db.register("holder_keys", pa.table({"key": keys}))
    present = db.sql(_PRESENT).to_arrow_table()
    absent = db.sql(
        "select key from holder_keys except select registration_key from registration_people"
    ).to_arrow_table()
    if not len(absent):
        return present
    heirs = [
        (former, key) for former, found in ledgers.possible_heirs(store, absent[0].to_pylist()).items() for key in found
    ]
    db.register("holder_absent", absent)
    db.register("holder_heirs", from_rows(heirs, ledgers.HEIRS))
    db.register("holder_claims", _claims(store))
    entries = ledgers.entries_of(store, ledgers.summaries(store)).select(REFUSERS.names)
    db.register("holder_entries", pa.concat_tables([entries, expired_refusers(store)]))
    return pa.concat_tables([present, db.sql(_ABSENT).to_arrow_table().cast(present.schema)])


def last_registered(store: Connection) -> tuple[int | None, int | None]:
    """The latest edition year, and the latest time in seconds, of all the registrations that earlier runs had."""
    entries = [
        found.append_column("year", pa.repeat(int(name.split("/")[1][:4]), len(found)))
        for name in ledgers.summaries(store)
        if not name.startswith(f"{CONTACTS}/")
        for found in [ledgers.entries_of(store, [name]).select(["key", "time"])]
    ]
    if not entries:
        return None, None
    with connect() as db:
        db.register("claims", _claims(store))
        db.register("entries", pa.concat_tables(entries))
        [(year, time)] = db.execute(_LAST_REGISTERED).fetchall()
        return year, time


def _claims(store: Connection) -> pa.Table:
    return pa.table(columns_of(np.concatenate([np.empty(0, CLAIM), *read_claims(store).values()])))
