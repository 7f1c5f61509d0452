"""What a cell is worth as a field's value. A bad value counts as missing, and never costs its row."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.intake import limits
from badgelink.assets.intake.cells import Column, longest, may_hold, without
from badgelink.assets.intake.vocabulary import WORDS

# Excel keeps only the first digits of a long number. It always writes the plus sign, so the id 12E345 is safe.
_ROUNDED_CODE = r"^\d([.,]\d+)?[Ee]\+\d+$"
_ROUNDED_PHONE = r"^[+-]?\d+([.,]\d+)? ?[Ee][+-]?\d+$"
_ZEROS = "000000"  # how a rounded number ends once it has been saved again in full
_FLOAT = r"^(\d+)\.0$"
NOT_GIVEN = pa.array(WORDS["not_given"])


def text(column: Column) -> Column:
    most = longest(column)
    if most > limits.VALUE_BYTES:
        column = without(column, pc.greater(pc.binary_length(column), limits.VALUE_BYTES))
    for phrase in WORDS["not_given"]:
        if len(phrase) <= most:
            column = without(column, pc.equal(column, phrase))
    return column


def code(column: Column) -> Column:
    """A value that a spreadsheet may have taken for a number, such as an id or a postcode."""
    column = whole(text(column))
    return without(column, pc.match_substring_regex(column, _ROUNDED_CODE)) if may_hold(column, "+") else column


def phone(columns: Sequence[Column]) -> Column:
    """The first usable number among a row's phone columns."""
    numbers = [_number(text(column)) for column in columns]
    return pc.coalesce(*numbers) if len(numbers) > 1 else numbers[0]


def _number(column: Column) -> Column:
    if may_hold(column, "Ee"):
        column = without(column, pc.match_substring_regex(column, _ROUNDED_PHONE))
    column = whole(column)
    has_zeros = pc.ends_with(column, _ZEROS)
    return without(column, pc.and_(has_zeros, pc.ascii_is_decimal(column))) if pc.any(has_zeros).as_py() else column


def whole(column: Column) -> Column:
    """Without the `.0` that a whole number gains when it is stored as a float."""
    is_float = may_hold(column, ".") and pc.any(pc.ends_with(column, ".0")).as_py()
    return pc.replace_substring_regex(column, _FLOAT, r"\1") if is_float else column


def dated(column: Column, clock: Column | None = None) -> Column:
    """The cells that may hold a date, where others say "No" or "--". `clock` gives the time to those that lack it."""
    column = without(column, pc.invert(pc.match_substring_regex(column, r"\d\d")))
    if clock is None:
        return column
    lacks_time = pc.invert(pc.match_substring_regex(column, r"\d:(?:[1-9]|0[1-9])|[1-9]0?:\d"))
    time = pc.struct_field(pc.extract_regex(clock, r"(?P<time>\d\d?:\d\d.*)"), "time")
    day = pc.replace_substring_regex(column, "[ T]00:00.*", "")  # as a workbook gives a date
    return pc.coalesce(pc.if_else(lacks_time, pc.binary_join_element_wise(day, time, " "), None), column)


def surname(prefix: Column | None, name: Column, second: Column | None) -> Column:
    """Dutch exports keep "van der" in a column of its own, and Spanish ones the second surname."""
    parts = [pc.fill_null(part, "") for part in (prefix, name, second) if part is not None]
    if len(parts) == 1:
        return name
    return pc.if_else(pc.is_valid(name), pc.utf8_trim(pc.binary_join_element_wise(*parts, " "), " "), None)


def as_list(columns: Sequence[Column]) -> pa.Array:
    """One list for each row, with an item from each column."""
    size, width = len(columns[0]), len(columns)
    end_to_end = pa.concat_arrays([column.combine_chunks() for column in columns])
    by_row = end_to_end.take(np.arange(size * width).reshape(width, size).T.ravel())
    return pa.ListArray.from_arrays(np.arange(size + 1, dtype=np.int32) * width, by_row)
