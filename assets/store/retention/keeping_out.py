"""Removed people's rows are still in the old exports, and must not be loaded again.

That takes no record of who they were: a closed edition takes only the rows that it has keys for. So a registration for
any other edition comes in, as a new person's.
"""

from sqlite3 import Connection

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from badgelink.assets.fields import CONTACTS
from badgelink.assets.intake.reader import EditionRows
from badgelink.assets.store.erased.filter import without_marked
from badgelink.assets.store.erased.marked import EXPIRED
from badgelink.assets.store.keys import ledgers
from badgelink.assets.store.retention.closed import closed_editions
from badgelink.assets.warehouse import connect

_WITHOUT_KEYS = f"""
create temp table expired_keys as
select key from (
    select "show", edition, registration_key as key from registrations
    union all select "show", edition, scan_key from scans
) anti join ledger_keys using (key)
where "show" || '/' || edition in (select unnest(?::varchar[])) or "show" = '{CONTACTS}'
"""


def remember_contacts(store: Connection, entries: pa.Table) -> None:
    """`entries` are those of a contacts file's ledger that are being removed."""
    store.executemany("insert or ignore into expired_contacts values (?)", [(n,) for n in _mixed(entries).tolist()])


def are_expired_contacts(store: Connection, marks: pa.Table) -> NDArray[np.bool_]:
    """For each row of a contacts file, whether it was removed and has not been changed since."""
    removed = np.fromiter((mixed for (mixed,) in store.execute("select mixed from expired_contacts")), np.int64)
    return np.isin(_mixed(marks), removed)


def without_expired(rows: EditionRows, is_expired: NDArray[np.bool_]) -> EditionRows:
    """`is_expired` has a place for each registration, and then for each scan."""
    places = pa.concat_tables(
        table.select(["source_file", "source_line"]) for table in (rows.raw_registrations, rows.raw_scans)
    ).filter(is_expired)
    with connect() as db:
        db.register("marked", places.append_column("is_erased", pa.repeat(True, len(places))))
        return without_marked(db, rows, EXPIRED)


def list_expired(store: Connection, db: DuckDBPyConnection) -> None:
    """Give a published database the temporary table `expired_keys`, of its rows that the store has since removed."""
    closed = closed_editions(store)
    if closed or store.execute("select 1 from expired_contacts").fetchone():
        db.register("ledger_keys", ledgers.entries_of(store, ledgers.summaries(store)).select(["key"]))
        db.execute(_WITHOUT_KEYS, [[*closed, *(each.closed_as for each in closed.values())]])
    else:
        db.execute("create temp table expired_keys (key bigint)")


def _mixed(marks: pa.Table) -> NDArray[np.int64]:
    return ledgers.detail_hashes(marks, ("id", "time", "surname")).view(np.int64)
