"""Working through a queue: the next question, its answer, a skip, and taking either back."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from badgelink.app.review.desk import QUEUES, Item
from badgelink.app.review.seats import Notice, Step, name_of, next_item
from badgelink.app.review.steps import decide, label
from badgelink.app.review.views import item_view
from badgelink.app.review.visit import Visit, go_to
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store.claims import Claim


def start(visit: Visit) -> Response:
    return go_to(f"/queue/{next((queue for queue in QUEUES if visit.desk.count(queue)), 'people')}")


def show(visit: Visit) -> Response:
    queue, desk = _queue(visit), visit.desk
    item = _asked_for(visit, queue) or next_item(desk.open_items(queue), queue, visit.seat, visit.seats)
    if item is None:
        return visit.page("finished.html", queue, skipped=desk.count(queue))
    visit.seat.hold(item)
    return visit.page("question.html", queue, item=name_of(item), **item_view(desk, item))


def answer(visit: Visit) -> Response:
    """The form holds the keys that were on the screen, so a run that has regrouped them since changes nothing."""
    queue, item, verdict = _queue(visit), visit.fields.get("item", ""), visit.fields.get("verdict")
    left, right = visit.keys("left"), visit.keys("right")
    is_whole = left and right and not left & right and (queue == "people" or len(left) == len(right) == 1)
    if not is_whole or verdict not in ("same", "different", "skip") or not item.replace("_", "").isdecimal():
        raise BadgelinkError("The form was not understood. Load the page again.")
    here = f"/queue/{queue}?item={item}"
    if verdict == "skip":
        skipped = visit.seat.skipped_in(queue)
        skipped.add(item)
        visit.seat.steps.append(Step("skip", lambda _: skipped.discard(item), here))
        visit.seat.notice = Notice("Skipped.")
    elif queue == "audit":
        label(visit, min(visit.keys("question"), default=0), verdict == "same", here)
    else:
        decide(visit, Claim("scan" if queue == "scan" else "people", verdict == "same", left, right), here)
    return go_to(f"/queue/{queue}")


def show_skipped(visit: Visit) -> Response:
    visit.seat.skipped_in(_queue(visit)).clear()
    return go_to(f"/queue/{_queue(visit)}")


def _queue(visit: Visit) -> str:
    if visit.path["queue"] not in QUEUES:
        raise HTTPException(404)
    return visit.path["queue"]


def _asked_for(visit: Visit, queue: str) -> Item | None:
    wanted = visit.fields.get("item")
    return next((item for item in visit.desk.open_items(queue) if name_of(item) == wanted), None) if wanted else None
