"""Between Arrow tables, which the steps take and give, and the numpy arrays that they work on."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage.arrays.codes import Array

Tables = dict[str, pa.Table]  # by name


class Read(Protocol):
    """Gives a stored table, in any order: these columns or all, and with `field` only the rows of that field."""

    def __call__(self, table: str, *columns: str, field: str | None = None) -> pa.Table: ...


def arrays(table: pa.Table) -> dict[str, Array]:
    """Each column by name. Bits, stored as decimals, come back as whole hundredths."""
    return {name: _array(table[name]) for name in table.column_names}


def in_order_of(name: str, table: pa.Table) -> pa.Table:
    """The table sorted by a column, at no cost if it already is."""
    return table if (np.diff(table[name].to_numpy()) >= 0).all() else table.sort_by(name)


def scattered(codes: Array, values: Array, size: int, otherwise: object = 0) -> Array:
    """An array that has each value at its code."""
    result = np.full(size, otherwise, dtype=values.dtype)
    result[codes] = values
    return result


def decimals(hundredths: Array) -> pa.Array:
    return pa.array(hundredths.astype(np.int32)).view(pa.decimal32(6, 2))


def labels(codes: Array, names: Sequence[str]) -> pa.Array:
    """A text column that holds names[code] for each code."""
    return pa.DictionaryArray.from_arrays(codes.astype(np.int8, copy=False), pa.array(names, pa.string()))


def label(name: str, count: int) -> pa.Array:
    return labels(np.zeros(count, dtype=np.int8), [name])


def _array(column: pa.ChunkedArray) -> Array:
    if pa.types.is_decimal(column.type):
        return column.cast(pa.decimal32(6, 2)).combine_chunks().view(pa.int32()).to_numpy()
    return column.to_numpy()
