"""What a reviewer does that lasts. Each step is on disk before the page confirms it, and can be undone."""

from starlette.responses import Response

from badgelink.app.decisions.recording import record
from badgelink.app.decisions.status import cited
from badgelink.app.review.seats import Notice, Step
from badgelink.app.review.visit import Visit, go_to
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store.claims import Claim
from badgelink.assets.store.decisions import withdraw_decisions
from badgelink.assets.store.labels import all_questions, record_label
from badgelink.assets.text import listed


def decide(visit: Visit, claim: Claim, page: str) -> None:
    warehouse, seat = visit.desk.warehouse, visit.seat
    [outcome] = record(warehouse, visit.desk.db, [(claim, visit.reviewer)], "page")
    number = outcome.decision.decision_id
    if outcome.is_new:
        text = f"Saved as decision {number}: {claim.verdict}."
        seat.steps.append(Step(f"decision {number}", lambda by: withdraw_decisions(warehouse, [number], by), page))
    else:
        text = f"This was already saved as {cited(outcome.decision)}."
        # Undo must neither withdraw somebody else's decision nor reach back to an unrelated one.
        if not seat.steps or seat.steps[-1].what != f"decision {number}":
            seat.steps.append(Step(f"your repeat of decision {number}, which still stands", lambda _: None, page))
    if outcome.contradicts:
        others = listed([cited(decision) for decision in outcome.contradicts])
        text += f" It contradicts {others}. Undo it, or withdraw the one that is wrong."
        seat.notice = Notice(text, is_warning=True, link="/decisions")
    else:
        seat.notice = Notice(text)


def label(visit: Visit, question_id: int, is_same: bool, page: str) -> None:
    warehouse = visit.desk.warehouse
    if question_id not in all_questions(warehouse):
        raise BadgelinkError("That pair is not in the audit's sample any more.")
    record_label(warehouse, question_id, is_same, visit.reviewer)
    visit.seat.steps.append(Step("label", lambda by: record_label(warehouse, question_id, None, by), page))
    visit.seat.notice = Notice(f"Label saved: {'same' if is_same else 'different'}.")


def undo(visit: Visit) -> Response:
    seat = visit.seat
    if not seat.steps:
        seat.notice = Notice("Nothing to undo here. Earlier decisions can be withdrawn below.")
        return go_to("/decisions")
    seat.steps[-1].take_back(visit.reviewer)
    step = seat.steps.pop()
    seat.notice = Notice(f"Undone: {step.what}.")
    return go_to(step.page)
