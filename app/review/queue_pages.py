"""Working through a queue: the next question, its answer, a skip, and taking either back."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from badgelink.app.review.desk import QUEUES, AuditPair, Desk, Item
from badgelink.app.review.differences import VALUES_SHOWN, compare
from badgelink.app.review.rows import rows_of_people, rows_with_keys, scan_row
from badgelink.app.review.seats import Notice, Step, name_of, next_item
from badgelink.app.review.steps import decide, label
from badgelink.app.review.visit import Visit, go_to
from badgelink.assets.decisions.claims import Claim
from badgelink.assets.decisions.questions import Question
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.evidence import pair_evidence, scan_evidence
from badgelink.assets.reports.charts import waterfall


def start(visit: Visit) -> Response:
    return go_to(f"/queue/{next((queue for queue in QUEUES if visit.desk.count(queue)), 'people')}")


def show(visit: Visit) -> Response:
    queue, desk = _queue(visit), visit.desk
    item = _asked_for(visit, queue) or next_item(desk.open_items(queue), queue, visit.seat, visit.seats)
    if item is None:
        return visit.page("finished.html", queue, skipped=desk.count(queue))
    visit.seat.hold(item)
    view = _audit_view(desk, item) if isinstance(item, AuditPair) else _question_view(desk, item)
    lines = compare(view["left"], view["right"], desk.extra_headings)
    return visit.page("question.html", queue, item=name_of(item), lines=lines, values_shown=VALUES_SHOWN, **view)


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


def _audit_view(desk: Desk, pair: AuditPair) -> dict:
    """Two registrations and nothing else: a history would give away whom the model merged."""
    rows = {row.key: row for row in rows_with_keys(desk.db, [pair.left_key, pair.right_key])}
    return {
        "left": [rows[pair.left_key]],
        "right": [rows[pair.right_key]],
        "left_keys": [pair.left_key],
        "right_keys": [pair.right_key],
        "question_id": pair.question_id,
    }


def _question_view(desk: Desk, question: Question) -> dict:
    candidates = desk.worklist.candidates(question.left_key)
    rows = rows_of_people(desk.db, [each.right_id for each in candidates] or [question.left_id, question.right_id])
    right = [row for row in rows if row.person_id == question.right_id]
    if question.pair_id is None:
        left, right_keys = [scan_row(desk.db, question.left_key)], [question.right_key]
        evidence = scan_evidence(desk.db, question.left_key, question.right_key)
    else:
        left, right_keys = [row for row in rows if row.person_id == question.left_id], [row.key for row in right]
        evidence = pair_evidence(desk.db, question.pair_id)
    by_key = {row.key: row for row in rows}
    return {
        "left": left,
        "right": right,
        "left_keys": [row.key for row in left],
        "right_keys": right_keys,
        "probability": evidence.probability,
        "waterfall": waterfall(evidence, desk.cut_offs),
        "rivals": [
            (name_of(each), by_key[each.right_key], each.match_probability) for each in candidates if each != question
        ],
    }
