"""Where a registration stands: cancelled or not, checked in or not, and with or without authority to buy.

Vendors say these things in a status, in a yes-or-no column or with a time, so each is pieced together.
"""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.intake.cells import Column, Mask, by_value, mask
from badgelink.assets.intake.vocabulary import sense_of

_TOPICS = {
    "status": ("statuses",),
    "buying_authority": ("answers", "authority"),
    "voided": ("answers", "statuses"),
    "checked_in": ("answers", "statuses"),
    "checked_in_at": ("answers", "statuses"),
}


def read_standing(texts: Mapping[str, Column], size: int) -> tuple[dict[str, pa.Array], list[str]]:
    """The columns is_cancelled, is_checked_in and has_buying_authority, and a note on unknown statuses."""
    nothing = np.zeros(size, bool)
    senses = {field: _senses(texts[field], topic) for field, topic in _TOPICS.items() if field in texts}

    def says(field: str, sense: str) -> Mask:
        return mask(pc.equal(senses[field], sense)) if field in senses else nothing

    def is_marked(field: str) -> Mask:
        """By a word, a time or a count."""
        has_figure = mask(pc.match_substring_regex(texts[field], "[1-9]")) if field in texts else nothing
        return has_figure | says(field, "yes") | says(field, "checked_in")

    cancelled = says("status", "cancelled") | is_marked("voided") | says("voided", "cancelled")
    arrived = says("status", "checked_in") | is_marked("checked_in") | is_marked("checked_in_at")
    records_arrivals = "checked_in" in texts or "checked_in_at" in texts or (arrived | says("status", "absent")).any()
    buys = says("buying_authority", "yes") | says("buying_authority", "buys")
    buys_nothing = says("buying_authority", "no") | says("buying_authority", "none")
    columns = {
        "has_buying_authority": pa.array(buys, mask=~(buys | buys_nothing)),
        "is_cancelled": pa.array(cancelled),
        "is_checked_in": pa.array(arrived & ~cancelled) if records_arrivals else pa.nulls(size, pa.bool_()),
    }
    unknown = senses["status"].null_count - texts["status"].null_count if "status" in texts else 0
    note = f"Rows whose status is not a known word, and which count as registered: {unknown:,}."
    return columns, [note] if unknown else []


def _senses(column: Column, topics: tuple[str, ...]) -> Column:
    def sense(value: str) -> str | None:
        return next((found for topic in topics if (found := sense_of(value, topic))), None)

    # Times are nearly all distinct, and none of them is a word.
    words = pc.if_else(pc.match_substring_regex(column, r"\d[-/.:]\d+[-/.:]\d"), None, column)
    return by_value(words, sense, pa.string())
