"""Cells as plain text: no padding, no control characters, and none of the marks that spreadsheets add.

Nearly every column of a large export is tidy already. A look at its bytes shows that, and saves rewriting it.
"""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Column: TypeAlias = pa.ChunkedArray
Mask = NDArray[np.bool_]

_PADDING = " \u00a0\u2007\u2009\u200b\u200e\u200f\u202a\u202c\u202d\u202f\u3000\ufeff"
# `="01234"` and `'+44` are how exports stop Excel from reading text as a number or a formula. `'t Hart` is a name.
_WRAPPED = r"""^=?"([^"]*)"$|^'([-+=@0-9].*)$"""
# Line breaks, tabs and a terminal's colour codes. Excel writes a carriage return as _x000D_.
_CONTROLS = r"(_x000D_| )*(\x1b\[[0-9;]*m|[\x00-\x1f])[\x00-\x1a ]*"
_NO_VALUE = pa.array(["", "#N/A", "#NV", "#NAME?", "#REF!", "#VALUE!", "#WERT!", "#DIV/0!", "#NUM!", "#ERROR!"])


def _byte_set(members: Iterable[int]) -> Mask:
    return np.isin(np.arange(256), list(members))


_ODD_START = _byte_set(mark.encode()[0] for mark in _PADDING + "=\"'#")
_ODD_END = _byte_set(mark.encode()[-1] for mark in _PADDING)


def _bytes(chunk: pa.Array) -> NDArray[np.uint8]:
    return np.frombuffer(chunk.buffers()[2] or b"", np.uint8)


def _offsets(chunk: pa.Array) -> NDArray[np.int32]:
    return np.frombuffer(chunk.buffers()[1], np.int32, len(chunk) + 1, chunk.offset * 4)


def may_hold(column: Column, characters: str) -> bool:
    """False only if no cell has any of these ASCII characters."""
    return any((_bytes(chunk) == code).any() for chunk in column.chunks for code in characters.encode())


def may_hold_controls(column: Column) -> bool:
    return any(_bytes(chunk).min(initial=32) < 32 for chunk in column.chunks)


def longest(column: Column) -> int:
    """The length in bytes of the longest cell."""
    return max((int(np.diff(_offsets(chunk)).max()) for chunk in column.chunks if len(chunk)), default=0)


def tidy(column: Column) -> Column:
    """Trimmed, on one line, and null where blank."""
    if may_hold_controls(column):
        return _trimmed(pc.replace_substring_regex(column, _CONTROLS, " "))
    return column if all(_is_trim(chunk) for chunk in column.chunks if len(chunk)) else _trimmed(column)


def _is_trim(chunk: pa.Array) -> bool:
    data, offsets = _bytes(chunk), _offsets(chunk)
    if np.count_nonzero(offsets[1:] == offsets[:-1]) != chunk.null_count:
        return False
    if not data.size:
        return True
    starts, ends = data.take(offsets[:-1], mode="clip"), data.take(offsets[1:] - 1, mode="clip")
    odd = np.flatnonzero(_ODD_START.take(starts) | _ODD_END.take(ends))
    return not odd.size or bool(_trimmed(suspects := chunk.take(odd)).equals(suspects))


def _trimmed(column: Column) -> Column:
    text = pc.replace_substring_regex(pc.utf8_trim(column, _PADDING), _WRAPPED, r"\1\2")
    return without(text, pc.is_in(text, _NO_VALUE))


def without(column: Column, is_bad: Column) -> Column:
    return pc.if_else(pc.fill_null(is_bad, False), None, column) if pc.any(is_bad).as_py() else column


def mask(flags: Column) -> Mask:
    """Arrow's flags for numpy, with null as false."""
    return np.asarray(pc.fill_null(flags, False), dtype=bool)


def filled(columns: Iterable[Column], size: int) -> Mask:
    """The rows that have a value in any of these columns."""
    found = np.zeros(size, bool)
    for column in columns:
        if not column.null_count:
            return np.ones(size, bool)
        found |= mask(pc.is_valid(column))
    return found


def by_value(column: Column, meaning: Callable[[str], object], kind: pa.DataType) -> Column:
    """Apply a Python function once to each distinct value of a column that has few."""
    values = pc.unique(column).drop_null()
    meanings = pa.array([meaning(value) for value in values.to_pylist()], kind)
    return pc.take(meanings, pc.index_in(column, values))
