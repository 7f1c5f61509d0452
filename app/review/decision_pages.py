"""The record of decisions, with those that need attention first."""

from collections import Counter

from starlette.responses import Response

from badgelink.app.decisions.status import statuses
from badgelink.app.review.seats import Notice
from badgelink.app.review.visit import Visit, go_to, sign_as
from badgelink.assets.store.authors import author
from badgelink.assets.store.database import open_store
from badgelink.assets.store.decisions import all_decisions, withdraw_decisions

_PER_PAGE = 100


def listing(visit: Visit) -> Response:
    with open_store(visit.desk.warehouse) as store:
        decisions = all_decisions(store)
    found = statuses(visit.desk.warehouse, visit.desk.db, decisions)
    found.sort(key=lambda s: (not s.needs_attention, -s.decision.decision_id))
    start = min(visit.keys("from"), default=0)
    return visit.page(
        "decisions.html",
        "decisions",
        statuses=found[start : start + _PER_PAGE],
        totals=Counter(each.state for each in found),
        more_from=start + _PER_PAGE if len(found) > start + _PER_PAGE else None,
    )


def withdraw(visit: Visit) -> Response:
    numbers = visit.keys("decision")
    withdraw_decisions(visit.desk.warehouse, numbers, visit.reviewer)
    visit.seat.notice = Notice(" ".join(f"Withdrew decision {number}." for number in numbers))
    return go_to("/decisions")


def sign(visit: Visit) -> Response:
    name = author(visit.fields.get("name"))
    visit.seat.notice = Notice(f"Decisions from this browser are now recorded as made by {name}.")
    return sign_as(go_to("/"), name)
