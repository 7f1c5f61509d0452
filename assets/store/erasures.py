"""Who has been erased, kept as ids and salted hashes only."""

import secrets
from collections.abc import Iterable

from badgelink.assets.store.authors import now
from badgelink.assets.store.database import open_store
from badgelink.assets.warehouse import Warehouse


def erasure_times(warehouse: Warehouse) -> dict[str, str]:
    with open_store(warehouse) as store:
        return dict(store.execute("select person_id, erased_at from erasures order by 1"))


def erased_ids(warehouse: Warehouse) -> list[str]:
    return list(erasure_times(warehouse))


def erased_traces(warehouse: Warehouse) -> list[bytes]:
    if not warehouse.store.exists():
        return []
    with open_store(warehouse) as store:
        return [trace for (trace,) in store.execute("select trace from erased_traces")]


def salt(warehouse: Warehouse) -> str:
    """This warehouse's own salt, made when it is first needed."""
    with open_store(warehouse, lock=True) as store:
        if found := store.execute("select salt from erasure_salt").fetchone():
            return str(found[0])
        fresh = secrets.token_hex(16)
        store.execute("insert into erasure_salt values (?)", [fresh])
        return fresh


def record_erasure(warehouse: Warehouse, person_ids: Iterable[str], traces: Iterable[bytes]) -> None:
    with open_store(warehouse) as store:
        store.executemany("insert or ignore into erasures values (?, ?)", [(each, now()) for each in person_ids])
        store.executemany("insert or ignore into erased_traces values (?)", [(trace,) for trace in traces])
