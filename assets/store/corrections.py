"""The organiser's corrections: companies joined or parted, and values pinned on a person."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from sqlite3 import Connection
from typing import Literal

import pyarrow as pa

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store.authors import now
from badgelink.assets.store.database import open_store
from badgelink.assets.warehouse import Warehouse

PINS = pa.schema(
    [("correction_id", pa.int64()), *((name, pa.string()) for name in ("person_id", "field", "value", "label"))]
)


@dataclass(frozen=True)
class Change:
    kind: Literal["join", "part", "pin"]
    labels: tuple[str, ...] = ()  # normalised company names and domains, as `correcting.py` reads them
    person_id: str | None = None
    field: str | None = None  # a column of `people`
    value: str | None = None


@dataclass(frozen=True)
class Correction:
    correction_id: int
    change: Change
    made_by: str
    made_at: str
    withdrawn_by: str | None = None
    withdrawn_at: str | None = None


def all_corrections(store: Connection) -> list[Correction]:
    """In the order made, with the withdrawn ones."""
    rows = store.execute("""
        select correction_id, kind, labels, person_id, field, value, made_by, made_at, withdrawn_by, withdrawn_at
        from corrections order by correction_id""")
    return [
        Correction(number, Change(kind, tuple(json.loads(labels)), person_id, field, value), *rest)
        for number, kind, labels, person_id, field, value, *rest in rows
    ]


def standing_corrections(warehouse: Warehouse) -> list[Correction]:
    with open_store(warehouse) as store:
        return [each for each in all_corrections(store) if not each.withdrawn_at]


def pins_among(corrections: Iterable[Correction]) -> pa.Table:
    """A pinned employer comes with its label."""
    rows = [
        {**asdict(each.change), "correction_id": each.correction_id, "label": next(iter(each.change.labels), None)}
        for each in corrections
        if each.change.kind == "pin"
    ]
    return pa.Table.from_pylist(rows, PINS)


def record_corrections(warehouse: Warehouse, changes: Sequence[Change], by: str) -> list[int]:
    """Store them all, and give their numbers. A repeat of the latest ones, such as a double click, adds none."""
    with open_store(warehouse, lock=True) as store:
        latest = [each for each in all_corrections(store) if not each.withdrawn_at][-len(changes) :]
        if [each.change for each in latest] == list(changes):
            return [each.correction_id for each in latest]
        insert = (
            "insert into corrections (kind, labels, person_id, field, value, made_by, made_at) "
            "values (?, ?, ?, ?, ?, ?, ?) returning correction_id"
        )
        rows = [(c.kind, json.dumps(c.labels), c.person_id, c.field, c.value, by, now()) for c in changes]
        return [number for row in rows for (number,) in store.execute(insert, row)]


def withdraw_corrections(warehouse: Warehouse, numbers: Collection[int], by: str) -> None:
    """All of them or none. One that is already withdrawn keeps its first withdrawal."""
    with open_store(warehouse, lock=True) as store:
        if unknown := set(numbers) - {each.correction_id for each in all_corrections(store)}:
            raise BadgelinkError(
                f"There is no correction {min(unknown)}. `badgelink correct list` shows their numbers."
            )
        store.executemany(
            "update corrections set withdrawn_by = ?, withdrawn_at = ? "
            "where correction_id = ? and withdrawn_at is null",
            [(by, now(), number) for number in numbers],
        )


def restore_correction(warehouse: Warehouse, number: int) -> None:
    """Undo a withdrawal. The correction keeps its number, and so its place among the others."""
    with open_store(warehouse) as store:
        restore = "update corrections set withdrawn_by = null, withdrawn_at = null where correction_id = ?"
        store.execute(restore, [number])


def forget_pins(store: Connection, person_ids: Iterable[str]) -> None:
    """Delete these people's pins, and the record of those that were withdrawn."""
    store.executemany("delete from corrections where person_id = ?", [(each,) for each in person_ids])


def forget_labels(store: Connection, labels: Collection[str]) -> None:
    """Take these labels out of every join and parting, and delete one that then says nothing."""
    for each in all_corrections(store):
        kind, named = each.change.kind, each.change.labels
        if kind == "pin" or set(named).isdisjoint(labels):
            continue
        kept = [label for label in named if label not in labels]
        if kind == "part" and named[0] in labels:
            kept.insert(0, "")  # the first place is for what stays
        if kept[1:]:
            update = "update corrections set labels = ? where correction_id = ?"
            store.execute(update, [json.dumps(kept), each.correction_id])
        else:
            store.execute("delete from corrections where correction_id = ?", [each.correction_id])
