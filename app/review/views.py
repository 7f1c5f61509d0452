"""What the pages show of a pair, and of decisions."""

from collections.abc import Sequence
from typing import Any

from badgelink.app.decisions.recording import decisions_around
from badgelink.app.decisions.status import Status, statuses
from badgelink.app.review.desk import Desk, Pair
from badgelink.app.review.differences import VALUES_SHOWN, compare, timeline
from badgelink.app.review.rows import Row, rows_with_keys, scan_rows
from badgelink.app.review.screens import Screen
from badgelink.assets.reports.charts import waterfall
from badgelink.assets.reports.evidence import Evidence, pair_between, pair_evidence, scan_evidence
from badgelink.assets.store.claims import Keys
from badgelink.assets.store.database import open_store

View = dict[str, Any]


def pair_view(desk: Desk, pair: Pair, screen: Screen) -> View:
    view: View = {
        "pair": pair,
        "screen": screen,
        "lines": compare(screen.left, screen.right, desk.extra_headings),
        "timeline": timeline(screen.left, screen.right),
        "values_shown": VALUES_SHOWN,
    }
    if pair.queue == "audit":  # the model's opinion must not sway a label
        return view
    if screen.answers:
        nearby = statuses_around(desk, frozenset().union(*screen.keys))
        view |= decisions_view(desk, [each for each in nearby if each.decision in screen.answers])
    if evidence := _evidence(desk, pair, screen):
        view |= {"evidence": evidence, "waterfall": waterfall(evidence, desk.cut_offs)}
    return view | {"rivals": _rivals(desk, pair) if pair.queue == "scan" else []}


def statuses_around(desk: Desk, keys: Keys) -> list[Status]:
    with open_store(desk.warehouse) as store:
        nearby = decisions_around(store, keys)
    return statuses(desk.warehouse, desk.db, nearby) if nearby else []


def decisions_view(desk: Desk, shown: Sequence[Status]) -> View:
    """Each decision with the latest row of either side, or None where all of a side has gone."""
    keys = {key for each in shown for key in each.decision.claim.keys}
    rows = [*rows_with_keys(desk.db, keys), *scan_rows(desk.db, keys)] if keys else []

    def latest(side: Keys) -> Row | None:
        return next((row for row in rows if row.key in side), None)

    return {"decided": [(each, latest(each.decision.claim.left), latest(each.decision.claim.right)) for each in shown]}


def _evidence(desk: Desk, pair: Pair, screen: Screen) -> Evidence | None:
    if pair.queue == "scan":
        query = "from scan_candidates where scan_key = ? and registration_key = ?"
        return scan_evidence(desk.db, *pair.keys) if desk.db.execute(query, pair.keys).fetchall() else None
    pair_id = desk.worklist.pair_id(screen.left[0].person_id, screen.right[0].person_id)
    pair_id = pair_between(desk.db, *pair.keys) if pair_id is None else pair_id
    return None if pair_id is None else pair_evidence(desk.db, pair_id)


def _rivals(desk: Desk, pair: Pair) -> list[tuple[Pair, Row, float]]:
    others = [each for each in desk.worklist.candidates(pair.left_key) if each.right_key != pair.right_key]
    rows = {row.key: row for row in desk.rows.of([each.right_id for each in others])}
    return [(pair._replace(right_key=each.right_key), rows[each.right_key], each.match_probability) for each in others]
