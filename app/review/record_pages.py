"""What has been answered: the decisions, with those that need attention first, and the audit's labels."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from starlette.responses import Response

from badgelink.app.decisions.status import statuses
from badgelink.app.review import steps
from badgelink.app.review.desk import Pair
from badgelink.app.review.screens import OutOfDate
from badgelink.app.review.seats import Notice
from badgelink.app.review.views import View, decisions_view
from badgelink.app.review.visit import NOT_UNDERSTOOD, Visit, go_to
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store.database import open_store
from badgelink.assets.store.decisions import all_decisions, decisions_numbered

_PER_PAGE = 100
_Entry = TypeVar("_Entry")


def decisions(visit: Visit) -> Response:
    with open_store(visit.desk.warehouse) as store:
        made = all_decisions(store)
    found = statuses(visit.desk.warehouse, visit.desk.db, made)
    found.sort(key=lambda s: (not s.needs_attention, -s.decision.decision_id))
    shown, paging = paged(visit, found)
    totals = Counter(each.state for each in found)
    return visit.page("decisions.html", "decisions", totals=totals, **paging, **decisions_view(visit.desk, shown))


def labels(visit: Visit) -> Response:
    sample = visit.desk.sample
    pairs = {pair.question_id: pair for pair in sample.pairs.values()}
    given = [(label, pairs[number]) for number, label in sample.labels.items() if number in pairs]
    shown, paging = paged(visit, given)
    rows = [(label, Pair("audit", pair.left_key, pair.right_key), *sample.rows_of(pair)) for label, pair in shown]
    return visit.page("labels.html", "labels", totals=Counter(each.answer for each, _ in given), labels=rows, **paging)


def withdraw(visit: Visit) -> Response:
    with open_store(visit.desk.warehouse) as store:
        named = decisions_numbered(store, visit.numbers("decision"))
    if len(named) != 1:
        raise BadgelinkError(NOT_UNDERSTOOD)
    try:
        steps.withdraw(visit, named[0], visit.came_from)
    except OutOfDate as why:
        steps.refuse(visit, why, visit.came_from)
    return go_to(visit.came_from)


def sign(visit: Visit) -> Response:
    visit.seat.notice = Notice(f"Answers from this browser are now recorded as made by {visit.reviewer}.")
    return go_to(visit.came_from)


def paged(visit: Visit, entries: Sequence[_Entry]) -> tuple[Sequence[_Entry], View]:
    start = min(visit.numbers("from"), default=0)
    end = start + _PER_PAGE
    return entries[start:end], {"more_from": end if len(entries) > end else None}
