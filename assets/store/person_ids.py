"""The memory behind person ids: which registration has a claim to which id, and which ids were retired.

A million claims are read on every run, so they are kept as one packed array per edition, not as rows.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from badgelink.assets.store.database import open_store
from badgelink.assets.warehouse import Warehouse

CLAIM = np.dtype([("registration_key", "<i8"), ("marks", "<i8"), ("person", "<i8")])
REDIRECT = np.dtype([("old_person", "<i8"), ("person", "<i8")])
UNKNOWN_MARKS = -1

EditionName = tuple[str, str]


@dataclass(frozen=True)
class IdMemory:
    claims: Mapping[EditionName, NDArray[np.void]]
    redirects: NDArray[np.void]


def recall(warehouse: Warehouse, hasher: int) -> IdMemory:
    """What the last published run left."""
    with open_store(warehouse, lock=True) as store:
        redirects = store.execute("select redirects from id_redirects where not is_proposed").fetchone()
        return IdMemory(read_claims(store, hasher), np.frombuffer(redirects[0] if redirects else b"", REDIRECT))


def read_claims(store: Connection, hasher: int | None = None) -> dict[EditionName, NDArray[np.void]]:
    """Each edition's claims. Their marks are `UNKNOWN_MARKS`, unless `hasher` is the hash function that made them."""
    claims = {}
    query = "select show, edition, hasher, claims from id_claims where not is_proposed"
    for show, edition, made_by, blob in store.execute(query):
        packed = np.frombuffer(blob, CLAIM)
        if made_by != hasher:
            packed = packed.copy()
            packed["marks"] = UNKNOWN_MARKS
        claims[show, edition] = packed
    return claims


def rekey_claims(store: Connection, edition: EditionName, keys: NDArray[np.int64]) -> None:
    """Replace the keys of an edition's claims, in the order in which `read_claims` gave them."""
    which = "show = ? and edition = ? and not is_proposed"
    [(blob,)] = store.execute(f"select claims from id_claims where {which}", edition)
    packed = np.frombuffer(blob, CLAIM).copy()
    packed["registration_key"] = keys
    store.execute(f"update id_claims set claims = ? where {which}", [packed.tobytes(), *edition])


def columns_of(packed: NDArray[np.void]) -> dict[str, NDArray[np.int64]]:
    return {name: np.ascontiguousarray(packed[name]) for name in packed.dtype.names or ()}


def propose(warehouse: Warehouse, changed: IdMemory, hasher: int, seal: str) -> None:
    """Set down the editions whose claims changed, in place of whatever a failed run proposed."""
    with open_store(warehouse) as store:
        store.execute("delete from id_claims where is_proposed")
        store.executemany(
            "insert into id_claims values (?, ?, true, ?, ?)",
            ((*edition, hasher, claims.data) for edition, claims in changed.claims.items()),
        )
        store.execute("insert or replace into id_redirects values (true, ?, ?)", [seal, changed.redirects.tobytes()])


def confirm(warehouse: Warehouse, seal: str) -> None:
    """Make the proposal last, if it is the one with this seal."""
    with open_store(warehouse, lock=True) as store:
        if store.execute("select 1 from id_redirects where is_proposed and seal = ?", [seal]).fetchone():
            for table in ("id_claims", "id_redirects"):
                store.execute(f"update or replace {table} set is_proposed = false where is_proposed")


def forget(store: Connection, people: Collection[int]) -> set[int]:
    """Drop every claim to these ids, and every redirect that leads to them. Gives the keys that had those claims."""
    gone, keys = np.array(list(people), dtype=np.int64), set()
    for table, column, layout in (("id_claims", "claims", CLAIM), ("id_redirects", "redirects", REDIRECT)):
        store.execute(f"delete from {table} where is_proposed")
        for row, blob in store.execute(f"select rowid, {column} from {table}").fetchall():
            packed = np.frombuffer(blob, layout)
            if (is_gone := np.isin(packed["person"], gone)).any():
                store.execute(f"update {table} set {column} = ? where rowid = ?", [packed[~is_gone].tobytes(), row])
                keys |= set(packed["registration_key"][is_gone].tolist()) if layout == CLAIM else set()
    return keys
