"""The period in force. One that is new or shorter removes nobody until an officer has seen what it would do."""

from dataclasses import dataclass
from datetime import date
from sqlite3 import Connection

from badgelink.assets.store.database import open_store, revise
from badgelink.assets.warehouse import Warehouse


@dataclass(frozen=True)
class Period:
    months: int
    cutoff: date  # whoever was last seen before this day is due
    is_confirmed: bool
    is_just_confirmed: bool  # an officer has been shown the very removal that is to come
    is_applied: bool  # this month's removal has been made


def period_of(warehouse: Warehouse, months: int) -> Period:
    """Its cut-off moves once a month, since the run after each removal has to build everything again."""
    today = date.today()
    year, month = divmod(12 * today.year + today.month - 1 - months, 12)
    cutoff = date(year, month + 1, 1)
    with open_store(warehouse) as store:
        stored = store.execute("select months, confirmed_for, applied_to from retention").fetchone()
    if stored is None or months < stored[0]:
        return Period(months, cutoff, False, False, False)
    _, confirmed_for, applied_to = stored
    return Period(months, cutoff, True, (confirmed_for, applied_to) == (str(cutoff), None), applied_to == str(cutoff))


def confirm_period(warehouse: Warehouse, period: Period, by: str) -> None:
    with open_store(warehouse) as store:
        store.execute("delete from retention")
        store.execute("insert into retention values (?, ?, ?, null)", [period.months, by, str(period.cutoff)])
        revise(store)


def note_applied(store: Connection, period: Period) -> None:
    """A longer period becomes the confirmed one, so that going back to a shorter needs confirming again."""
    store.execute("update retention set months = ?, applied_to = ?", [period.months, str(period.cutoff)])
