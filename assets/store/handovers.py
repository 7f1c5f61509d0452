"""Which exhibitors were given whose contact details, and when. It holds keys, and no details."""

import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from badgelink.assets.store.authors import now
from badgelink.assets.store.database import open_store
from badgelink.assets.warehouse import Warehouse

_AMONG = "registration_key in (select value from json_each(?))"


class Handover(NamedTuple):
    registration_key: int
    show: str
    edition: str
    exhibitor: str
    given_at: str


def record_handovers(warehouse: Warehouse, given: Iterable[tuple[int, str, str, str]]) -> None:
    """Each is a registration's key, a show, an edition and an exhibitor. Call it before their files are written."""
    at = now()
    with open_store(warehouse) as store:
        store.executemany("insert or ignore into handovers values (?, ?, ?, ?, ?)", [(*each, at) for each in given])


def handovers_of(store: Connection, keys: Iterable[int]) -> list[Handover]:
    """The earliest first."""
    query = f"select * from handovers where {_AMONG} order by given_at, show, edition, exhibitor"
    return list(map(Handover._make, store.execute(query, [json.dumps(list(keys))])))


def forget_handovers(store: Connection, keys: Iterable[int]) -> None:
    store.execute(f"delete from handovers where {_AMONG}", [json.dumps(list(keys))])
