"""Whether the store is the one that a database was published from, or a later state of it.

A store that is lost, or restored from an older backup, has forgotten erasures and refusals that the database obeys.
So each published database is stamped with the store's state, and the store lists every state that was stamped.
"""

import hashlib
from sqlite3 import Connection

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store import person_ids
from badgelink.assets.store.database import open_store
from badgelink.assets.store.erased.marked import REASON
from badgelink.assets.store.erasures import erasures_made
from badgelink.assets.store.identity.person_ids import seal_of, spelt
from badgelink.assets.store.refusals import REFUSALS_STATE
from badgelink.assets.warehouse import Warehouse

# Outside the schema `main`, which holds the documented tables.
_SCHEMA = "store"

# Between them these change with every decision, label, erasure, person id and refusal.
_STATE = (
    "select token from revision",
    "select seal from id_redirects where not is_proposed",
    REFUSALS_STATE,
)


def stamp(warehouse: Warehouse, db: DuckDBPyConnection) -> None:
    """Record the store's state in a database that is about to be published, whose person ids have been confirmed."""
    with open_store(warehouse, lock=True) as store:
        state = hashlib.sha256(repr([store.execute(query).fetchall() for query in _STATE]).encode()).hexdigest()[:32]
        store.execute("insert or ignore into published_states values (?)", [state])
        erasures = erasures_made(store)
    db.execute(f"create schema if not exists {_SCHEMA}")
    db.execute(f"create or replace table {_SCHEMA}.stamp as select ? as state, ? as erasures", [state, erasures])


def require_store_file(warehouse: Warehouse) -> None:
    """Stop if a database has been published, and the store is missing."""
    if warehouse.database.exists() and not warehouse.store.exists():
        raise _stop(warehouse, "is missing")


def require_store(warehouse: Warehouse, db: DuckDBPyConnection) -> None:
    """Stop if the store is missing, or has forgotten anything that it knew when `db` was published."""
    require_store_file(warehouse)
    with open_store(warehouse) as store:
        if found := _stamp(db):
            is_current = bool(store.execute("select 1 from published_states where state = ?", found[:1]).fetchall())
        else:
            is_current = _fits_unstamped(store, db)
    if not is_current:
        raise _stop(warehouse, f"is older than {warehouse.database.name}, or belongs to another warehouse")


def lags_erasures(warehouse: Warehouse, db: DuckDBPyConnection) -> bool:
    """Whether somebody has been erased in the store who may still be in `db`."""
    with open_store(warehouse) as store:
        if found := _stamp(db):
            return erasures_made(store) > found[1]
        ids = [person_id for (person_id,) in store.execute("select person_id from erasures")]
        query = "from registration_people where person_id in (select unnest(?::varchar[])) limit 1"
        return bool(erasures_made(store) or db.execute(query, [ids]).fetchall())


def _stamp(db: DuckDBPyConnection) -> tuple[str, int] | None:
    query = "from duckdb_tables() where database_name = current_database() and schema_name = ?"
    return db.sql(f"from {_SCHEMA}.stamp").fetchall()[0] if db.execute(query, [_SCHEMA]).fetchall() else None


def _fits_unstamped(store: Connection, db: DuckDBPyConnection) -> bool:
    """The same question for a database of release 0.1.0, which can only be judged by what it holds."""
    erased_rows = f"""select "show" || '/' || edition as edition, count(*) as size from rejected_rows
        where reason = '{REASON}' group by all"""
    [(traces, last_erasure, seal)] = store.execute("""
        select (select count(*) from erased_traces), (select max(erased_at) from erasures),
            (select seal from id_redirects where not is_proposed)""")
    if db.sql(erased_rows).fetchall() and not traces:
        return False
    if seal == seal_of(db, "registration_people"):
        return True

    # The ids differ, as they do after an erasure, and in a store that is newer. Either still knows every person.
    claims = person_ids.read_claims(store)
    editions = pa.array(["/".join(edition) for edition in claims], pa.string())
    people = [np.empty(0, np.int64), *(each["person"] for each in claims.values())]
    owners = np.repeat(np.arange(len(claims)), [len(each) for each in claims.values()])
    erased = pa.array([person_id for (person_id,) in store.execute("select person_id from erasures")], pa.string())
    with db.cursor() as work:
        work.register("numbered", pa.table({"edition": editions.take(owners), "person": np.concatenate(people)}))
        work.register("erased", pa.table({"person_id": erased}))
        work.execute(f"create temp view claimed as select edition, {spelt('person')} as person_id from numbered")
        unknown = "from registration_people anti join claimed using (person_id) anti join erased using (person_id)"
        if work.sql(f"{unknown} limit 1").fetchall():
            return False
        [(built_at,)] = work.sql("select strftime(built_at, '%Y-%m-%dT%H:%M:%S') from run_info").fetchall()
        # A store from before an erasure has a person whom the database lacks, just where it has erased rows.
        forgotten = f"""
            with missing as (
                select person_id, edition, count(*) as claims from claimed anti join people using (person_id)
                anti join person_redirects on old_person_id = claimed.person_id group by all
            )
            select person_id from missing left join ({erased_rows}) using (edition)
            group by person_id having bool_and(claims <= coalesce(size, 0))"""
        is_newer = (last_erasure or "") >= built_at or bool(store.execute("select 1 from published_states").fetchall())
        return is_newer or not work.sql(forgotten).fetchall()


def _stop(warehouse: Warehouse, problem: str) -> BadgelinkError:
    return BadgelinkError(
        f"{warehouse.store} {problem}. It records who was erased and who refused, so nothing is published or handed "
        "out without it. Restore it from the latest backup.\n"
        f"If there is none, delete {warehouse.database} and any folder `work` beside it, and run again. Before you "
        "hand anything out, repeat every erasure, refusal and decision that the store lacks: the file `erasures` of "
        "your last export lists the erased ids. Person ids may change."
    )
