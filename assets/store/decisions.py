"""Reviewers' decisions. None is ever deleted: a mistake is withdrawn, and stays on record."""

import json
from collections.abc import Iterable
from sqlite3 import Connection

import pyarrow as pa

from badgelink.assets.arrow import from_rows
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store.authors import now
from badgelink.assets.store.claims import Claim, Decision, apart_in_doubt, in_force
from badgelink.assets.store.database import open_store
from badgelink.assets.store.keys.ledgers import possible_heirs
from badgelink.assets.warehouse import Warehouse

LINKS = pa.schema([("left_key", pa.int64()), ("right_key", pa.int64()), ("is_same", pa.bool_())])

_LISTED = "(select value from json_each(?))"


def current_decisions(warehouse: Warehouse) -> pa.Table:
    """The links that the linker must respect, in the order decided."""
    with open_store(warehouse) as store:
        claims = [decision.claim for decision in in_force(all_decisions(store))]
        heirs = possible_heirs(store, {key for claim in claims if not claim.is_same for key in claim.keys})
    links = dict.fromkeys((left, right, claim.is_same) for claim in claims for left, right in claim.links())
    links |= dict.fromkeys((left, right, False) for left, right in apart_in_doubt(claims, heirs))
    return from_rows(links, LINKS)


def all_decisions(store: Connection) -> list[Decision]:
    return _read(store, "true")


def decisions_numbered(store: Connection, decision_ids: Iterable[int]) -> list[Decision]:
    return _read(store, f"decision_id in {_LISTED}", json.dumps(list(decision_ids)))


def decisions_about(store: Connection, keys: Iterable[int]) -> list[Decision]:
    """The standing decisions that name any of these registrations or scans."""
    named = f"decision_id in (select decision_id from decision_sides where key in {_LISTED})"
    return _read(store, f"withdrawn_at is null and {named}", json.dumps(list(keys)))


def standing_ids(store: Connection) -> set[int]:
    return {number for (number,) in store.execute("select decision_id from decisions where withdrawn_at is null")}


def add_decision(store: Connection, claim: Claim, source: str, by: str) -> Decision:
    at = now()
    [(decision_id,)] = store.execute(
        "insert into decisions (kind, is_same, source, decided_by, decided_at) values (?, ?, ?, ?, ?) "
        "returning decision_id",
        [claim.kind, claim.is_same, source, by, at],
    )
    sides = {"left": claim.left, "right": claim.right}
    store.executemany(
        "insert into decision_sides values (?, ?, ?)",
        [(decision_id, side, key) for side, keys in sides.items() for key in keys],
    )
    return Decision(decision_id, claim, source, by, at)


def withdraw_decisions(warehouse: Warehouse, decision_ids: Iterable[int], by: str) -> None:
    """All of them or none. A decision that is already withdrawn keeps its first withdrawal."""
    wanted = set(decision_ids)
    with open_store(warehouse, lock=True) as store:
        if unknown := wanted - {decision.decision_id for decision in decisions_numbered(store, wanted)}:
            raise BadgelinkError(f"There is no decision {min(unknown)}. `badgelink decide list` shows their numbers.")
        store.executemany(
            "update decisions set withdrawn_by = ?, withdrawn_at = ? where decision_id = ? and withdrawn_at is null",
            [(by, now(), decision_id) for decision_id in wanted],
        )


def restore_decision(warehouse: Warehouse, decision_id: int) -> None:
    """Undo a withdrawal. The decision keeps its number, and so its place among the others."""
    with open_store(warehouse) as store:
        restore = "update decisions set withdrawn_by = null, withdrawn_at = null where decision_id = ?"
        store.execute(restore, [decision_id])


def _read(store: Connection, condition: str, *parameters: str) -> list[Decision]:
    rows = store.execute(
        f"""
        select decision_id, kind, is_same,
            json_group_array(key) filter (where side = 'left'), json_group_array(key) filter (where side = 'right'),
            source, decided_by, decided_at, withdrawn_by, withdrawn_at
        from decisions join decision_sides using (decision_id)
        where {condition}
        group by decision_id order by decision_id
        """,
        parameters,
    )
    return [
        Decision(number, Claim(kind, bool(is_same), frozenset(json.loads(left)), frozenset(json.loads(right))), *rest)
        for number, kind, is_same, left, right, *rest in rows
    ]
