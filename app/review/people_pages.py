"""Finding a person, seeing their registrations, and splitting a wrong merge."""

from urllib.parse import quote, urlencode

from starlette.responses import Response

from badgelink.app.decisions.from_ids import split
from badgelink.app.decisions.recording import decisions_around
from badgelink.app.decisions.status import statuses
from badgelink.app.review.rows import rows_of_people
from badgelink.app.review.search import MOST_FOUND, search
from badgelink.app.review.seats import Notice
from badgelink.app.review.steps import decide
from badgelink.app.review.views import people_view
from badgelink.app.review.visit import Visit, go_to
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.reports.evidence import pair_between
from badgelink.assets.reports.lookup import Scan, resolve
from badgelink.assets.store.database import open_store


def find(visit: Visit) -> Response:
    text = visit.fields.get("q", "")
    hits = search(visit.desk.db, text)
    return visit.page("search.html", "search", query=text, hits=hits[:MOST_FOUND], has_more=len(hits) > MOST_FOUND)


def compare_two(visit: Visit) -> Response:
    """For duplicates that a reviewer spots, and the model did not ask about."""
    rows = rows_of_people(visit.desk.db, visit.fields.getlist("person")[:3])
    latest = {row.person_id: row.key for row in reversed(rows)}
    if len(latest) != 2:
        visit.seat.notice = Notice("Tick two people to compare.", is_warning=True)
        return go_to(f"/search?{urlencode({'q': visit.fields.get('q', '')})}")
    view = people_view(visit.desk, rows, next(iter(latest)), pair_between(visit.desk.db, *latest.values()))
    return visit.page("question.html", "people", item="_".join(map(str, latest.values())), **view)


def person(visit: Visit) -> Response:
    db = visit.desk.db
    found = resolve(db, visit.path["id"])
    if isinstance(found, Scan):
        raise BadgelinkError("That is the id of a scan. `badgelink explain` shows its candidates.")
    rows = rows_of_people(db, [found.person_id])
    keys = frozenset(row.key for row in rows)
    with open_store(visit.desk.warehouse) as store:
        nearby = decisions_around(store, keys)
    own = (
        [each for each in statuses(visit.desk.warehouse, db, nearby) if each.decision.claim.keys & keys]
        if nearby
        else []
    )
    splits = [each.decision.claim for each in own if each.decision.claim.kind == "split"]
    leaving = {key for claim in splits if claim.straddles(keys) for key in claim.left}
    return visit.page("person.html", "person", person_id=found.person_id, rows=rows, statuses=own, leaving=leaving)


def split_person(visit: Visit) -> Response:
    here = f"/person/{quote(visit.path['id'], safe='')}"
    try:
        claim = split(visit.keys("chosen"), visit.keys("shown"))
    except BadgelinkError as error:
        visit.seat.notice = Notice(str(error), is_warning=True)
    else:
        decide(visit, claim, here)
    return go_to(here)
