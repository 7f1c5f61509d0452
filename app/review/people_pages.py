"""Finding a person, seeing their registrations, and splitting a wrong merge."""

from urllib.parse import quote

from starlette.responses import Response

from badgelink.app.decisions.from_ids import split
from badgelink.app.review.desk import Pair
from badgelink.app.review.screens import OutOfDate, person_screen
from badgelink.app.review.search import MOST_FOUND, hits_for, search
from badgelink.app.review.seats import Notice
from badgelink.app.review.steps import decide, naming, refuse
from badgelink.app.review.views import decisions_view, statuses_around
from badgelink.app.review.visit import Visit, go_to
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.reports.lookup import Scan, resolve


def find(visit: Visit) -> Response:
    """The ticks belong to the search's own form, so those of one search arrive with the next."""
    text, ticked = visit.fields.get("q", ""), visit.fields.getlist("person")
    found = search(visit.desk.db, text)
    return visit.page(
        "search.html",
        "search",
        query=text,
        found=found[:MOST_FOUND],
        has_more=len(found) > MOST_FOUND,
        ticked=ticked,
        hits=hits_for(visit.desk.db, [*found[:MOST_FOUND], *ticked]),
    )


def compare_two(visit: Visit) -> Response:
    """For duplicates that a reviewer spots, and the model did not ask about."""
    ticked = [hit.person_id for hit in hits_for(visit.desk.db, visit.fields.getlist("person"))]
    if len(ticked) != 2:
        visit.seat.notice = Notice("Tick two people to compare.", is_warning=True)
        return go_to(f"/search?{visit.fields}")
    return go_to(Pair("people", *(person_screen(visit.desk, each).left[0].key for each in ticked)).address)


def person(visit: Visit) -> Response:
    screen = person_screen(visit.desk, _person_id(visit))
    keys = frozenset().union(*screen.keys)
    own = [each for each in statuses_around(visit.desk, keys) if each.decision.claim.keys & keys]
    return visit.page("person.html", "person", screen=screen, **decisions_view(visit.desk, own))


def split_person(visit: Visit) -> Response:
    here = f"/person/{quote(visit.path['id'], safe='')}"
    screen, chosen = person_screen(visit.desk, _person_id(visit)), frozenset(visit.numbers("chosen"))
    try:
        screen.confirm(visit.fields.get("seal", ""))
        claim = split(chosen, screen.keys[0])
        latest = (next(row for row in screen.left if row.key in side) for side in (claim.left, claim.right))
        decide(visit, claim, naming(*latest), here)
    except OutOfDate as why:
        refuse(visit, why, here)
    except BadgelinkError as error:
        visit.seat.notice = Notice(str(error), is_warning=True)
    return go_to(here)


def _person_id(visit: Visit) -> str:
    found = resolve(visit.desk.db, visit.path["id"])
    if isinstance(found, Scan):
        raise BadgelinkError("That is the id of a scan. `badgelink explain` shows its candidates.")
    return found.person_id
