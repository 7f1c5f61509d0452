"""Grouping and pairing on arrays of whole numbers, which is how the linker avoids loops over rows."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Array = NDArray[Any]
MISSING = -1


def pack(high: Array, low: Array) -> Array:
    """Two numbers below 2**31 as one, ordered by the first."""
    return (high.astype(np.int64) << 32) | low


def unpack(keys: Array) -> tuple[Array, Array]:
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)


def unordered(left: Array, right: Array) -> Array:
    return pack(np.minimum(left, right), np.maximum(left, right))


def is_first(ordered: Array) -> Array:
    """True where a run of equal values starts."""
    first = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def runs(ordered: Array) -> tuple[Array, Array]:
    """The start and length of each run of equal values."""
    starts = np.flatnonzero(is_first(ordered))
    return starts, np.diff(starts, append=len(ordered))


def distinct(values: Array, nearly_sorted: bool = False) -> Array:
    """numpy's stable sort merges runs, and is up to ten times faster where values are mostly in order already."""
    ordered = np.sort(values, kind="stable" if nearly_sorted else None)
    return ordered.compress(is_first(ordered))


def tally(values: Array) -> tuple[Array, Array]:
    """The distinct values in order, and how often each occurs."""
    ordered = np.sort(values)
    starts, lengths = runs(ordered)
    return ordered[starts], lengths


def order_by(codes: Array) -> Array:
    """A stable argsort of numbers below 2**31, several times faster than numpy's."""
    return np.sort(pack(codes, np.arange(len(codes)))).astype(np.int32)


def factorise(values: Array) -> tuple[Array, Array]:
    """Number the distinct values in order of first appearance. Gives each item's number, and the values."""
    encoded = pa.array(values).dictionary_encode()
    return encoded.indices.to_numpy(), encoded.dictionary.to_numpy()


def combine(*columns: Array) -> Array:
    """One code for each distinct combination of codes, in order of first appearance. Missing is a value here.

    Hashing is slow, so it is kept for the rows that differ from the first with their code in the widest column.
    """
    widths = [int(column.max(initial=0)) + 2 for column in columns]
    widest, rows = columns[int(np.argmax(widths))] + 1, np.arange(len(columns[0]), dtype=np.int32)
    first_rows = np.full(max(widths), len(rows), dtype=np.int32)
    np.minimum.at(first_rows, widest, rows)
    leads = first_rows.take(widest)
    odd = np.flatnonzero(np.any([column != column.take(leads) for column in columns], axis=0))
    key, span = np.zeros(len(odd), dtype=np.int64), 1
    for column, width in zip(columns, widths, strict=True):
        if span * width >= 2**63:
            codes, values = factorise(key)
            key, span = codes.astype(np.int64), len(values)
        key, span = key * width + (column.take(odd) + 1), span * width
    codes = factorise(key)[0]
    leads[odd] = odd[firsts(codes)].take(codes)
    return (np.cumsum(leads == rows, dtype=np.int32) - 1).take(leads)


def firsts(codes: Array) -> Array:
    """Where each code first appears, given codes numbered in that order."""
    return np.flatnonzero(is_first(np.maximum.accumulate(codes))).astype(np.int32)


def spread(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Every position in a set of ranges, as (which range, position)."""
    which = np.repeat(np.arange(len(lengths)), lengths)
    return which, np.arange(len(which)) + (starts - (np.cumsum(lengths) - lengths)).take(which)


def pairs_in_runs(starts: Array, lengths: Array, reach: int | None = None) -> tuple[Array, Array]:
    """Every two positions of one run, or only those at most `reach` apart."""
    run, left = spread(starts, lengths - 1)
    following = (starts + lengths - 1)[run] - left
    which, right = spread(left + 1, following if reach is None else np.minimum(following, reach))
    return left[which], right


def find(ordered: Array, wanted: Array) -> Array:
    """The position of each wanted value in a sorted array, or MISSING."""
    if not len(ordered):
        return np.full(len(wanted), MISSING)
    at = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, MISSING)


def at(table: Array, codes: Array, otherwise: Any = MISSING) -> Array:
    """table[codes], with `otherwise` for missing codes."""
    return np.append(table, np.array([otherwise], dtype=table.dtype)).take(codes)


def best_of(owners: Array, merit: Array, count: int) -> Array:
    """For each owner the position of its best item, the earliest among equals; MISSING for an owner with none."""
    best = np.full(count, -1, dtype=np.int64)
    np.maximum.at(best, owners, pack(merit, len(owners) - np.arange(len(owners))))
    return np.where(best < 0, MISSING, len(owners) - best.astype(np.int32))


def evenly(count: int, most: int) -> Array:
    """At most `most` of `count` positions. The seed is fixed, so that a run can be repeated exactly."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def holding(column: Array, codes: Array) -> Array:
    """The positions in a column of any of these codes. MISSING is none."""
    codes = distinct(codes[codes >= 0])
    if len(codes) <= 16:  # so few that comparing with each is quicker than a table
        return np.flatnonzero(np.logical_or.reduce([column == code for code in codes.tolist()]))
    return np.flatnonzero(np.isin(column, codes, kind="table"))
