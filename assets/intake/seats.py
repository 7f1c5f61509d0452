"""Seats: tickets that were booked and never given a name. They are nobody's record, and are admissions all the same."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.arrow import with_columns
from badgelink.assets.intake.cells import Column, mask
from badgelink.assets.intake.values import NOT_GIVEN

_SIGNS = ("registration_id", "badge_id", "attendee_type", "status", "registered_at", "is_checked_in")
_IDS = ("registration_id", "badge_id")


def seats_among(nameless: pa.Table, name_cells: Column) -> pa.Table:
    """Those of a file's rows without a name that are tickets. A stray note or figure fills one column at most."""
    signs = sum(mask(nameless[name] if name == "is_checked_in" else pc.is_valid(nameless[name])) * 1 for name in _SIGNS)
    return nameless.filter((signs >= 2) | mask(pc.is_in(name_cells, NOT_GIVEN)))


def standing_seats(files: Sequence[pa.Table], named: pa.Table) -> pa.Table:
    """Each seat of an edition's files once, unless one of them cancels it or has given it a name since."""
    seats = pa.concat_tables([named[:0], *files])
    if not len(seats):
        return seats
    column = next((name for name in _IDS if not seats[name].null_count), None)
    if column is None:  # nothing tells a second list from a copy of the first
        seats = max(files, key=len)
        return seats.filter(pc.invert(seats["is_cancelled"]))
    gone = [*named[column].drop_null().chunks, *seats.filter(seats["is_cancelled"])[column].chunks]
    seats = seats.filter(pc.invert(pc.is_in(seats[column], pa.chunked_array(gone, pa.string()))))
    seats = seats.sort_by([("is_checked_in", "descending")])
    return seats.take(np.unique(seats[column].to_numpy(), return_index=True)[1])


def with_seats(rejected: pa.Table, seats: pa.Table) -> pa.Table:
    """An edition's `rejected_rows`, with what is to be counted of those that are seats."""
    if not len(seats):
        return rejected
    place = pc.index_in(_places(rejected), _places(seats))
    facts = {name: seats[name].take(place) for name in ("attendee_type", "is_checked_in", "days_attended")}
    return with_columns(rejected, **facts, is_seat=pc.if_else(pc.is_valid(place), True, None))


def _places(rows: pa.Table) -> Column:
    return pc.binary_join_element_wise(rows["source_file"], rows["source_line"].cast(pa.string()), ":")
