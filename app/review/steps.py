"""What a reviewer does that lasts. Each step is on disk before the page confirms it, and can be undone."""

from starlette.responses import Response

from badgelink.app.decisions.recording import record
from badgelink.app.decisions.status import cited
from badgelink.app.review.rows import Row
from badgelink.app.review.screens import OutOfDate
from badgelink.app.review.seats import Notice, Step
from badgelink.app.review.visit import Visit, go_to
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.reports.latest_audit import show_latest_audit
from badgelink.assets.store.claims import Claim, Decision
from badgelink.assets.store.decisions import restore_decision, withdraw_decisions
from badgelink.assets.store.labels import Answer, record_labels, undo_label
from badgelink.assets.text import listed


def decide(visit: Visit, claim: Claim, whom: str, page: str) -> None:
    """`whom` names the people for the notice, and `page` is the address to which Undo returns."""
    warehouse, seat = visit.desk.warehouse, visit.seat
    [outcome] = record(warehouse, visit.desk.db, [(claim, visit.reviewer)], "page")
    number = outcome.decision.decision_id
    if not outcome.is_new:
        raise OutOfDate(f"It was already saved as {cited(outcome.decision)}.")
    seat.steps.append(Step(f"decision {number}", page, lambda by: withdraw_decisions(warehouse, [number], by)))
    text = f"Saved as decision {number}: {claim.verdict}. {whom}."
    if outcome.contradicts:
        others = listed([cited(decision) for decision in outcome.contradicts])
        text += f" It contradicts {others}. Undo it, or withdraw the one that is wrong."
    seat.notice = Notice(text, is_warning=bool(outcome.contradicts), link="/decisions" if outcome.contradicts else None)


def label(visit: Visit, question_id: int, answer: Answer, whom: str, page: str) -> None:
    desk, warehouse = visit.desk, visit.desk.warehouse
    [label_id] = record_labels(warehouse, {question_id: answer}, visit.reviewer)
    show_latest_audit(warehouse, desk.db)

    def take_back(_: str) -> None:
        undo_label(warehouse, label_id)
        show_latest_audit(warehouse, desk.db)

    visit.seat.steps.append(Step("your label", page, take_back))
    visit.seat.notice = Notice(f"Label saved: {answer}. {whom}.")


def withdraw(visit: Visit, decision: Decision, page: str) -> None:
    warehouse, number = visit.desk.warehouse, decision.decision_id
    if decision.withdrawn_at:
        raise OutOfDate(f"Decision {number} has been withdrawn meanwhile, by {decision.withdrawn_by}.")
    withdraw_decisions(warehouse, [number], visit.reviewer)
    visit.seat.steps.append(Step(f"withdrawing decision {number}", page, lambda _: restore_decision(warehouse, number)))
    visit.seat.notice = Notice(f"Withdrew decision {number}.")


def refuse(visit: Visit, why: BadgelinkError, page: str) -> None:
    """A refusal counts as a step, or a hasty Undo would reach back to an unrelated one."""
    visit.seat.steps.append(Step("nothing, as that answer was not saved", page, lambda _: None))
    visit.seat.notice = Notice(f"Not saved. {why}", is_warning=True, link=page)


def undo(visit: Visit) -> Response:
    """Undo too is bound to the screen: its form names the step, which another tab may have followed with more."""
    seat = visit.seat
    if not seat.steps or seat.steps[-1].token != visit.fields.get("step"):
        seat.notice = Notice("Nothing was undone, as that page was out of date.", is_warning=True)
        return go_to(visit.came_from)
    seat.steps[-1].take_back(visit.reviewer)
    step = seat.steps.pop()
    seat.notice = Notice(f"Undone: {step.what}.")
    return go_to(step.page)


def naming(*rows: Row) -> str:
    return listed([f"{row.name or '(no name)'} ({row.company or 'no employer'})" for row in rows])
