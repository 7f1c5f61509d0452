"""What each correction says, and what has become of it in the published database."""

from dataclasses import dataclass
from typing import Literal

from duckdb import DuckDBPyConnection

from badgelink.app.corrections.changes import FIELDS
from badgelink.app.corrections.companies import signatures_of
from badgelink.assets.linkage.companies.correcting import holder_of
from badgelink.assets.store.corrections import Change, Correction, all_corrections
from badgelink.assets.store.database import open_store
from badgelink.assets.text import listed
from badgelink.assets.warehouse import Warehouse

State = Literal["applied", "waiting", "replaced", "gone", "withdrawn"]

_PINNED = f"""
with wanted as (select unnest(?::varchar[]) as pinned_id)
select pinned_id, person_id, {", ".join(f"if({each}_from is null, {each}, null) as {each}" for each in FIELDS.values())}
from (
    select pinned_id, coalesce(person_id, pinned_id) as person_id
    from wanted left join person_redirects on old_person_id = pinned_id
) join people using (person_id)
"""


@dataclass(frozen=True)
class Status:
    correction: Correction
    state: State
    person_id: str | None = None  # for a pin, the id that its person has now

    @property
    def says(self) -> str:
        change = self.correction.change
        if change.kind == "pin":
            [field] = (name for name, column in FIELDS.items() if column == change.field)
            return f"the {field} of {self.person_id or change.person_id} is {change.value}"
        if change.kind == "join":
            return f"{listed(change.labels)} are one company"
        return f"{listed(change.labels[1:])} apart from {change.labels[0] or 'the rest'}"


def statuses(warehouse: Warehouse, db: DuckDBPyConnection) -> list[Status]:
    """Every correction, in the order made."""
    with open_store(warehouse) as store:
        corrections = all_corrections(store)
    standing = [each for each in corrections if not each.withdrawn_at]
    found = _pins(db, [each for each in standing if each.change.kind == "pin"])
    found |= _regroupings(db, [each for each in standing if each.change.kind != "pin"])
    return [found.get(each.correction_id) or Status(each, "withdrawn") for each in corrections]


def _pins(db: DuckDBPyConnection, pins: list[Correction]) -> dict[int, Status]:
    rows = db.sql(_PINNED, params=[[each.change.person_id for each in pins]]).to_arrow_table().to_pylist()
    people, found, later = {row["pinned_id"]: row for row in rows}, {}, set()
    for pin in reversed(pins):
        if not (person := people.get(pin.change.person_id)):
            found[pin.correction_id] = Status(pin, "gone")
            continue
        slot = (person["person_id"], pin.change.field)
        state: State = "applied" if person[pin.change.field] == pin.change.value else "waiting"
        found[pin.correction_id] = Status(pin, "replaced" if slot in later else state, person["person_id"])
        later.add(slot)
    return found


def _regroupings(db: DuckDBPyConnection, regroupings: list[Correction]) -> dict[int, Status]:
    labels = {label for each in regroupings for label in each.change.labels}
    signatures = signatures_of(db, labels=labels) if labels else []
    holders = {label: holder for label in labels if (holder := holder_of(label, signatures))}

    def companies(change: Change) -> set[object]:
        return {holders[label] for label in change.labels if label in holders}

    found: dict[int, Status] = {}
    for each in reversed(regroupings):
        change = each.change
        later = [status.correction.change for status in found.values() if status.state == "applied"]
        if change.kind == "join":
            is_gone, holds = len(holders.keys() & change.labels) < 2, len(companies(change)) == 1
        else:
            leaving = {holders[label] for label in change.labels[1:] if label in holders}
            is_gone, holds = not leaving, holders.get(change.labels[0]) not in leaving
        is_undone = any(other.kind != change.kind and companies(change) <= companies(other) for other in later)
        state: State = "gone" if is_gone else "applied" if holds else "replaced" if is_undone else "waiting"
        found[each.correction_id] = Status(each, state)
    return found
