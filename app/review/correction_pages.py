"""Joining and parting companies, and pinning a person's details."""

import hashlib
from collections.abc import Callable, Sequence
from urllib.parse import quote

from starlette.responses import Response

from badgelink.app.corrections.changes import FIELDS, LONGEST_VALUE, joining, parting, pinning
from badgelink.app.corrections.companies import MOST_FOUND, Company, require_company, search
from badgelink.app.corrections.status import Status, statuses
from badgelink.app.review.record_pages import paged
from badgelink.app.review.screens import OutOfDate
from badgelink.app.review.seats import Notice, Step
from badgelink.app.review.steps import refuse
from badgelink.app.review.visit import NOT_UNDERSTOOD, Visit, go_to
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store.corrections import (
    Change,
    record_corrections,
    restore_correction,
    standing_corrections,
    withdraw_corrections,
)
from badgelink.assets.text import listed

_DETAILS = f"""
select concat_ws(' ', first_name, last_name), {", ".join(FIELDS.values())} from people where person_id = ?
"""


def corrections(visit: Visit) -> Response:
    """The search for companies, and all corrections. Ticks belong to the search's form, and so outlast a search."""
    text, ticked = visit.fields.get("name", "").strip(), _ticked(visit)
    found = search(visit.desk.db, text) if text else []
    made, paging = paged(visit, statuses(visit.desk.warehouse, visit.desk.db)[::-1])
    return visit.page(
        "corrections.html",
        "corrections",
        name=text,
        found=found,
        has_more=len(found) == MOST_FOUND,
        ticked=ticked,
        made=made,
        **paging,
    )


def companies(visit: Visit) -> Response:
    """One company to part, or several side by side to join."""
    if not (shown := _ticked(visit)):
        visit.seat.notice = Notice("Tick the companies that are one.", is_warning=True)
        return go_to(f"/corrections?{visit.fields}")
    return visit.page("companies.html", "corrections", companies=shown, seal=_seal(shown))


def regroup(visit: Visit) -> Response:
    shown, chosen = _ticked(visit), visit.fields.getlist("chosen")
    if not shown:
        raise BadgelinkError(NOT_UNDERSTOOD)
    here = "/companies?" + "&".join(f"company={each.company_id}" for each in shown)
    if shown[1:]:
        says = f"{listed([each.name for each in shown])} are one company"
        return _save(visit, here, _seal(shown), says, lambda: [joining(visit.desk.db, shown)])
    says = f"{listed(chosen)} apart from {shown[0].name}"
    return _save(visit, here, _seal(shown), says, lambda: [parting(visit.desk.db, shown[0], chosen)])


def pins(visit: Visit) -> Response:
    name, values, own = _person(visit)
    return visit.page(
        "pins.html",
        "corrections",
        person_id=visit.path["id"],
        name=name,
        values=values,
        made=own,
        longest=LONGEST_VALUE,
        seal=_seal(values, own),
    )


def pin(visit: Visit) -> Response:
    person_id, (name, values, own) = visit.path["id"], _person(visit)
    typed = {field: value for field in FIELDS if (value := visit.fields.get(field, "").strip())}

    def changes() -> list[Change]:
        if not typed:
            raise BadgelinkError("Type a value to pin.")
        return [pinning(visit.desk.warehouse, visit.desk.db, person_id, *each) for each in typed.items()]

    says = f"the {listed(list(typed))} of {name or person_id}"
    return _save(visit, f"/pins/{quote(person_id, safe='')}", _seal(values, own), says, changes)


def withdraw(visit: Visit) -> Response:
    warehouse, numbers = visit.desk.warehouse, visit.numbers("correction")
    if len(numbers) != 1:
        raise BadgelinkError(NOT_UNDERSTOOD)
    [number] = numbers
    if number not in {each.correction_id for each in standing_corrections(warehouse)}:
        refuse(visit, OutOfDate(f"Correction {number} has been withdrawn meanwhile."), visit.came_from)
    else:
        withdraw_corrections(warehouse, numbers, visit.reviewer)
        undo = Step(
            f"withdrawing correction {number}", visit.came_from, lambda _: restore_correction(warehouse, number)
        )
        visit.seat.steps.append(undo)
        visit.seat.notice = Notice(f"Withdrew correction {number}.")
    return go_to(visit.came_from)


def _save(visit: Visit, page: str, seal: str, says: str, changes: Callable[[], Sequence[Change]]) -> Response:
    """Record the changes, if the form was sent from a screen with this seal."""
    warehouse = visit.desk.warehouse
    try:
        if visit.fields.get("seal") != seal:
            raise OutOfDate("A run or another reviewer has changed what was on your screen.")
        earlier = {each.correction_id: each for each in standing_corrections(warehouse)}
        numbers = record_corrections(warehouse, changes(), visit.reviewer)
        if repeated := earlier.get(numbers[0]):
            raise OutOfDate(f"It was already saved as correction {numbers[0]}, by {repeated.made_by}.")
    except BadgelinkError as why:
        refuse(visit, why, page)
    else:
        what = f"correction {listed([*map(str, numbers)])}"
        visit.seat.steps.append(Step(what, page, lambda by: withdraw_corrections(warehouse, numbers, by)))
        visit.seat.notice = Notice(f"Saved as {what}: {says}. The next run applies it.", link="/corrections")
    return go_to(page)


def _ticked(visit: Visit) -> list[Company]:
    found = (require_company(visit.desk.db, each) for each in visit.fields.getlist("company"))
    return list({each.company_id: each for each in found}.values())


def _person(visit: Visit) -> tuple[str, dict[str, str | None], list[Status]]:
    """A person's name, their values by field, and their pins with the latest first."""
    person_id = visit.path["id"]
    if not (rows := visit.desk.db.execute(_DETAILS, [person_id]).fetchall()):
        raise BadgelinkError("Nobody has that id any more. Search for the person again.")
    [(name, *values)] = rows
    own = [each for each in statuses(visit.desk.warehouse, visit.desk.db) if each.person_id == person_id]
    return name, dict(zip(FIELDS, values, strict=True)), own[::-1]


def _seal(*shown: object) -> str:
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]
