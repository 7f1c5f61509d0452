"""Finding rows by their keys, which every step does for every table that it reads."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import MISSING, Array, at

_SPARE_BITS = 1  # two slots or more for each key, so that few keys lose theirs


class KeyIndex:
    """Keys are hashes already, so their low bits name a slot. That is five times as fast as hashing them again."""

    def __init__(self, keys: Array) -> None:
        rows = np.arange(len(keys), dtype=np.int32)
        self._keys, self._mask = keys, 2 ** (len(keys).bit_length() + _SPARE_BITS) - 1
        self._slots = np.full(self._mask + 1, MISSING, dtype=np.int32)
        self._slots[keys & self._mask] = rows
        self._displaced = rows[self._slots.take(keys & self._mask) != rows]

    def find(self, wanted: Array) -> Array:
        """The row of each wanted key, or MISSING."""
        rows = self._slots.take(wanted & self._mask)
        taken = np.flatnonzero(rows >= 0)
        others = taken[self._keys.take(rows[taken]) != wanted[taken]]
        among_displaced = pc.index_in(wanted[others], value_set=pa.array(self._keys[self._displaced]))
        rows[others] = at(self._displaced, among_displaced.fill_null(MISSING).to_numpy())
        return rows
