"""Working through a queue: the next question, its answer, and a skip."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from badgelink.app.review.desk import QUEUES, Pair
from badgelink.app.review.screens import OutOfDate, pair_claim, pair_screen
from badgelink.app.review.seats import Notice, Step, next_pair
from badgelink.app.review.steps import decide, label, naming, refuse
from badgelink.app.review.views import pair_view
from badgelink.app.review.visit import NOT_UNDERSTOOD, Visit, go_to
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store.labels import Answer

_ANSWERS: dict[str | None, Answer] = {"same": "same", "different": "different", "unclear": "cannot tell"}


def start(visit: Visit) -> Response:
    return go_to(f"/queue/{next((queue for queue in QUEUES if visit.desk.count(queue)), 'people')}")


def show(visit: Visit) -> Response:
    """The pair that the address names, whether or not it is open. Without one, the next that is."""
    queue, desk = _queue(visit), visit.desk
    pair = _named(visit) if "item" in visit.fields else next_pair(desk.open_pairs(queue), visit.seat, visit.seats)
    if pair is None:
        return visit.page("finished.html", queue, skipped=desk.count(queue))
    try:
        screen = pair_screen(desk, pair)
    except OutOfDate as why:
        return visit.page("finished.html", queue, why=why)
    visit.seat.hold(pair)
    return visit.page("question.html", queue, **pair_view(desk, pair, screen))


def answer(visit: Visit) -> Response:
    pair, verdict, seat = _named(visit), visit.fields.get("verdict"), visit.seat
    if verdict == "skip":
        seat.skipped.add(pair)
        seat.steps.append(Step("skip", pair.address, lambda _: seat.skipped.discard(pair)))
        seat.notice = Notice("Skipped.")
    elif verdict not in _ANSWERS or (verdict == "unclear" and pair.queue != "audit"):
        raise BadgelinkError(NOT_UNDERSTOOD)
    else:
        try:
            _save(visit, pair, _ANSWERS[verdict])
        except OutOfDate as why:
            refuse(visit, why, pair.address)
    return go_to(f"/queue/{pair.queue}")


def show_skipped(visit: Visit) -> Response:
    queue = _queue(visit)
    visit.seat.skipped -= {pair for pair in visit.seat.skipped if pair.queue == queue}
    return go_to(f"/queue/{queue}")


def _save(visit: Visit, pair: Pair, answer: Answer) -> None:
    screen = pair_screen(visit.desk, pair)
    screen.confirm(visit.fields.get("seal", ""))
    whom = naming(screen.left[0], screen.right[0])
    if pair.queue == "audit":
        label(visit, visit.desk.sample.pairs[pair.keys].question_id, answer, whom, pair.address)
    else:
        decide(visit, pair_claim(pair, screen, answer == "same"), whom, pair.address)


def _queue(visit: Visit) -> str:
    if visit.path["queue"] not in QUEUES:
        raise HTTPException(404)
    return visit.path["queue"]


def _named(visit: Visit) -> Pair:
    keys = visit.numbers("item")
    if len(keys) != 2:
        raise BadgelinkError(NOT_UNDERSTOOD)
    return Pair(_queue(visit), *keys)
