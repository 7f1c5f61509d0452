"""A CRM stores person ids, so a person must keep theirs although every run finds its people afresh."""

from collections.abc import Iterable, Mapping
from sqlite3 import Connection

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from badgelink.assets.store import person_ids as memory
from badgelink.assets.store.database import open_store
from badgelink.assets.store.erasures import erased_ids
from badgelink.assets.store.identity.marks import MARKS, hasher
from badgelink.assets.store.identity.succession import ID_BITS, settle
from badgelink.assets.store.keys.ledgers import probable_heirs
from badgelink.assets.store.person_ids import CLAIM, REDIRECT, EditionName, IdMemory, columns_of
from badgelink.assets.warehouse import Warehouse

# The letter keeps a spreadsheet from reading an id as a number or a date; one case survives lookups that ignore case.
PREFIX = "P"

ROWS = f"""
create temp table id_rows as
select e.number as edition, registration_key, {MARKS} as marks, cluster_key
from registrations join id_clusters using (registration_key) join id_editions e using ("show", edition)
"""

CHANGED_EDITIONS = """
with new as (select edition, sum(hash(registration_key, marks, person)) as checksum from id_new_claims group by all),
old as (select edition, sum(hash(registration_key, marks, person)) as checksum from id_claims group by all)
select edition from new full join old using (edition) where new.checksum is distinct from old.checksum
"""


def assign_person_ids(warehouse: Warehouse, db: duckdb.DuckDBPyConnection, clusters: pa.Table) -> dict[str, pa.Table]:
    """Give each cluster its id. Nothing is remembered until `confirm_person_ids`, so a failed run leaves no trace."""
    with db.cursor() as work:  # its temporary tables go when it closes
        before = memory.recall(warehouse, hasher(work))
        present = work.execute('select distinct "show", edition from registrations').fetchall()
        editions = sorted({*present, *before.claims})
        _load(work, editions, before, clusters, erased_ids(warehouse))
        with open_store(warehouse) as store:
            work.register("id_probable", probable_heirs(store))
        work.execute(ROWS)
        settle(work)
        tables = _tables(work)
        work.register("id_assigned", tables["registration_people"])
        memory.propose(warehouse, _changes(work, editions), hasher(work), seal_of(work, "id_assigned"))
        return tables


def confirm_person_ids(warehouse: Warehouse, db: duckdb.DuckDBPyConnection) -> None:
    """Remember the ids of the database that is about to be published."""
    memory.confirm(warehouse, seal_of(db, "registration_people"))


def forget_person_ids(store: Connection, person_ids: Iterable[str]) -> set[int]:
    """Gives the keys of the registrations that had a claim to them, whether or not those are still in the input."""
    return memory.forget(store, [_number(person_id) for person_id in person_ids])


def keys_claiming(store: Connection, person_ids: Iterable[str]) -> dict[int, str]:
    """The key of each registration with a claim to one of these ids, in the input or not, and that id."""
    wanted = {_number(person_id): person_id for person_id in person_ids}
    editions = memory.read_claims(store).values()
    theirs = (claims[np.isin(claims["person"], list(wanted))] for claims in editions)
    return {key: wanted[person] for claims in theirs for key, _, person in claims.tolist()}


def _number(person_id: str) -> int:
    return int(person_id.removeprefix(PREFIX), 16)


def spelt(number: str, prefix: str = PREFIX) -> str:
    """SQL for the id with this number."""
    # A leading 1 is added and cut off again, to keep the zeros.
    return f"'{prefix}' || hex({number} + {2**ID_BITS})[2:]"


def seal_of(db: duckdb.DuckDBPyConnection, table: str) -> str:
    """A checksum of who has which id."""
    return str(db.execute(f"select sum(hash(registration_key, person_id)) from {table}").fetchall()[0][0])


def _load(
    db: duckdb.DuckDBPyConnection, editions: list[EditionName], before: IdMemory, clusters: pa.Table, erased: list[str]
) -> None:
    parts = [before.claims.get(edition, np.empty(0, CLAIM)) for edition in editions]
    claims = np.concatenate([np.empty(0, CLAIM), *parts])
    numbers = np.arange(len(editions), dtype=np.int32)
    claimed = {"claim": np.arange(len(claims)), "edition": numbers.repeat([len(part) for part in parts])}
    named = {name: pa.array([each[i] for each in editions], pa.string()) for i, name in enumerate(("show", "edition"))}
    db.register("id_clusters", clusters)
    db.register("id_editions", pa.table({"number": numbers, **named}))
    db.register("id_claims", pa.table(claimed | columns_of(claims)))
    db.register("id_retired", pa.table(columns_of(before.redirects)))
    db.register("id_erased", pa.table({"person": pa.array(map(_number, erased), pa.int64())}))


def _tables(db: duckdb.DuckDBPyConnection) -> dict[str, pa.Table]:
    queries = {
        "registration_people": f"""
            select "show", edition, registration_id, registration_key, person_id,
                stint_key, has_own_email, has_own_phone
            from registrations join id_clusters using (registration_key)
            join (select cluster_key, {spelt("person")} as person_id from id_people) using (cluster_key)""",
        # A person whose registrations have all left the input takes their redirects along, until they return.
        "person_redirects": f"""
            select {spelt("old_person")} as old_person_id, {spelt("person")} as person_id
            from id_redirects semi join id_people using (person) order by old_person""",
    }
    return {name: db.sql(query).to_arrow_table() for name, query in queries.items()}


def _changes(db: duckdb.DuckDBPyConnection, editions: list[EditionName]) -> IdMemory:
    numbers = [number for (number,) in db.execute(CHANGED_EDITIONS).fetchall()]
    changed = {}
    if numbers:
        columns = db.execute("from id_new_claims where edition in ?", [numbers]).fetchnumpy()
        claims = _packed(columns, CLAIM)
        changed = {editions[number]: claims[columns["edition"] == number] for number in numbers}
    return IdMemory(changed, _packed(db.execute("from id_redirects").fetchnumpy(), REDIRECT))


def _packed(columns: Mapping[str, NDArray[np.int64]], layout: np.dtype[np.void]) -> NDArray[np.void]:
    return np.column_stack([columns[name] for name in layout.names or ()]).astype("<i8").view(layout).ravel()
