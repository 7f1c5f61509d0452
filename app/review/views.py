"""What the side-by-side page shows of a pair of people, a scan, or a pair from the audit's sample."""

from collections.abc import Sequence
from typing import Any

from badgelink.app.decisions.questions import Question
from badgelink.app.review.desk import Desk, Item
from badgelink.app.review.differences import VALUES_SHOWN, compare, timeline
from badgelink.app.review.rows import Row, scan_row
from badgelink.app.review.seats import name_of
from badgelink.assets.reports.charts import waterfall
from badgelink.assets.reports.evidence import Evidence, pair_evidence, scan_evidence

View = dict[str, Any]


def item_view(desk: Desk, item: Item) -> View:
    if not isinstance(item, Question):
        # Two registrations and nothing else: a history would give away whom the model merged.
        rows = desk.sampled_rows
        return _sides(desk, [rows[item.left_key]], [rows[item.right_key]]) | {"question_id": item.question_id}
    if item.kind == "scan":
        return _scan_view(desk, item)
    return people_view(desk, desk.rows.of([item.left_id, item.right_id]), item.left_id, item.pair_id)


def people_view(desk: Desk, rows: Sequence[Row], left_id: str | None, pair_id: int | None) -> View:
    left, right = [row for row in rows if row.person_id == left_id], [row for row in rows if row.person_id != left_id]
    return _sides(desk, left, right) | ({} if pair_id is None else _score(desk, pair_evidence(desk.db, pair_id)))


def _scan_view(desk: Desk, question: Question) -> View:
    candidates = desk.worklist.candidates(question.left_key)
    rows = desk.rows.of([each.right_id for each in candidates])
    owner = [row for row in rows if row.person_id == question.right_id]
    by_key = {row.key: row for row in rows}
    rivals = [
        (name_of(each), by_key[each.right_key], each.match_probability) for each in candidates if each != question
    ]
    return (
        _sides(desk, [scan_row(desk.db, question.left_key)], owner)
        | _score(desk, scan_evidence(desk.db, question.left_key, question.right_key))
        | {"right_keys": [question.right_key], "rivals": rivals}
    )


def _sides(desk: Desk, left: Sequence[Row], right: Sequence[Row]) -> View:
    return {
        "left": left,
        "right": right,
        "left_keys": [row.key for row in left],
        "right_keys": [row.key for row in right],
        "lines": compare(left, right, desk.extra_headings),
        "timeline": timeline(left, right),
        "values_shown": VALUES_SHOWN,
    }


def _score(desk: Desk, evidence: Evidence) -> View:
    return {"probability": evidence.probability, "waterfall": waterfall(evidence, desk.cut_offs)}
