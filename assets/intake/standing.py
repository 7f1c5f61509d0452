"""Where a registration stands: cancelled or not, checked in or not, and with or without authority to buy.

Vendors say these things in a status, in a yes-or-no column or with a time, so each is pieced together.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.intake.cells import Column, Mask, by_value, mask
from badgelink.assets.intake.vocabulary import sense_of

_OF_A_MARK = ("answers", "statuses")
_TOPICS = {
    "status": ("statuses",),
    "buying_authority": ("answers", "authority"),
    "voided": _OF_A_MARK,
    "no_show": _OF_A_MARK,
}
_ARRIVALS = ("checked_in", "checked_in_at", "joined_at")
CHECK_IN_FIELDS = (*_ARRIVALS, "checked_in_by_day", "check_in_lists", "no_show")


def read_standing(
    texts: Mapping[str, Column], size: int, status_heading: str = "", days: Sequence[Column] = ()
) -> tuple[dict[str, pa.Array], list[str]]:
    """The columns is_cancelled, is_checked_in and has_buying_authority, and notes on the values not understood.

    `days` are further columns of check-ins, where a file has one for each day.
    """
    nothing = np.zeros(size, bool)
    senses = {field: _senses(texts[field], topic) for field, topic in _TOPICS.items() if field in texts}

    def says(field: str, *wanted: str) -> Mask:
        return mask(pc.is_in(senses[field], pa.array(wanted))) if field in senses else nothing

    cancelled = says("status", "cancelled")
    if "voided" in texts:
        cancelled = cancelled | says("voided", "yes", "cancelled") | _has_figure(texts["voided"])
    if "status" in texts and _is_of_approval(status_heading, texts["status"]):
        cancelled = cancelled | says("status", "pending")

    arrived, is_unclear = says("status", "checked_in") | says("no_show", "no"), nothing
    marks = [*(texts[field] for field in _ARRIVALS if field in texts), *days]
    for column in marks:
        came, is_understood = arrivals_in(column)
        arrived, is_unclear = arrived | came, is_unclear | ~is_understood
    if "check_in_lists" in texts:
        arrived = arrived | mask(pc.is_valid(texts["check_in_lists"]))
    is_absent = says("status", "absent") | says("no_show", "yes", "absent")
    is_recorded = bool(marks) or "check_in_lists" in texts or (arrived | says("status", "absent")).any()
    is_unclear = is_unclear & ~arrived & ~cancelled
    # A list of no-shows alone leaves it open whether the others came.
    is_unknown = is_unclear if is_recorded else ~is_absent

    buys, buys_nothing = says("buying_authority", "yes", "buys"), says("buying_authority", "no", "none")
    columns = {
        "has_buying_authority": pa.array(buys, mask=~(buys | buys_nothing)),
        "is_cancelled": pa.array(cancelled),
        "is_checked_in": pa.array(arrived & ~cancelled, mask=is_unknown),
    }
    unknown = senses["status"].null_count - texts["status"].null_count if "status" in texts else 0
    notes = {
        "Rows whose status is not a known word, and which count as registered": unknown,
        "Rows whose check-in is not a known word, and which count neither as come nor as absent": is_unclear.sum(),
    }
    return columns, [f"{note}: {rows:,}." for note, rows in notes.items() if rows]


def arrivals_in(column: Column) -> tuple[Mask, Mask]:
    """The cells that mark an arrival, by a word, a time or a count. And those that are understood, or blank."""
    senses, has_figure = _senses(column, _OF_A_MARK), _has_figure(column)
    came = has_figure | mask(pc.is_in(senses, pa.array(["yes", "checked_in"])))
    has_letters = mask(pc.match_substring_regex(pc.if_else(has_figure, None, column), r"\pL"))
    return came, came | mask(pc.is_valid(senses)) | ~has_letters


def _is_of_approval(heading: str, statuses: Column) -> bool:
    """Then "Pending" awaits the organiser's approval. Anywhere else it awaits payment, and has its place."""
    return any(sense_of(text, "approval") for text in [heading, *pc.unique(statuses).drop_null().to_pylist()])


def _has_figure(column: Column) -> Mask:
    return mask(pc.match_substring_regex(column, "[1-9]"))


def _senses(column: Column, topics: tuple[str, ...]) -> Column:
    def sense(value: str) -> str | None:
        return next((found for topic in topics if (found := sense_of(value, topic))), None)

    # Times are nearly all distinct, and none of them is a word.
    words = pc.if_else(pc.match_substring_regex(column, r"\d[-/.:]\d+[-/.:]\d"), None, column)
    return by_value(words, sense, pa.string())
