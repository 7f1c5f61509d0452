"""The values that a group of registrations holds between them, such as every email that a person has used."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from badgelink.assets.linkage.arrays.codes import MISSING, Array, distinct, is_first, pack, spread, unpack

# Comparing two pools costs the product of their sizes, so only this many values of each are read.
MOST_COMPARED = 48


@dataclass(frozen=True)
class Pool:
    """A set of values for each owner. Most owners have one value or none, and those take the short way.

    `values` starts with an item for each owner: its one value, MISSING, or -2 - n where it is the nth owner of several.
    The values of those owners follow, in order.
    """

    values: Array
    bounds: Array  # where the nth such owner's values start; the first bound is also the number of owners

    @classmethod
    def single(cls, values: Array) -> "Pool":
        return cls(values, np.array([len(values)], dtype=np.int32))

    @classmethod
    def of(cls, owners: Array, values: Array, count: int) -> "Pool":
        values = values.astype(np.int32, copy=False)
        heads = np.full(count, MISSING, dtype=np.int32)
        np.minimum.at(heads.view(np.uint32), owners, values.view(np.uint32))  # unsigned, MISSING is the highest
        further = np.flatnonzero((values != heads.take(owners)) & (values >= 0))
        owners, values = owners.take(further), values.take(further)
        is_rich = np.zeros(count, dtype=bool)
        is_rich[owners] = True
        rich = np.flatnonzero(is_rich)
        owners, values = unpack(distinct(np.append(pack(rich, heads[rich]), pack(owners, values)), nearly_sorted=True))
        heads[rich] = -2 - np.arange(len(rich))
        return cls(np.append(heads, values), count + np.flatnonzero(np.append(is_first(owners), True)).astype(np.int32))

    @cached_property
    def first(self) -> Array:
        """Each owner's lowest value, or MISSING."""
        heads = self.values[: self.bounds[0]]
        if len(self.bounds) > 1:
            heads = heads.copy()
            heads[heads < MISSING] = self.values[self.bounds[:-1]]
        return heads

    @cached_property
    def sizes(self) -> Array:
        return self._ranges(np.arange(self.bounds[0]), self.values[: self.bounds[0]])[1]

    @property
    def entries(self) -> tuple[Array, Array]:
        """Every (owner, value)."""
        return self.gather(np.arange(self.bounds[0]))

    def gather(self, owners: Array) -> tuple[Array, Array]:
        """The values of some owners, as (position in `owners`, value)."""
        heads = self.values.take(owners)
        simple, rich = np.flatnonzero(heads >= 0), np.flatnonzero(heads < MISSING)
        if not len(rich):
            return simple, heads.take(simple)
        which, entries = spread(*self._ranges(owners.take(rich), heads.take(rich)))
        return np.append(simple, rich.take(which)), np.append(heads.take(simple), self.values.take(entries))

    def regroup(self, members: Array, owners: Array, count: int) -> "Pool":
        """Pool the values of `members` under their new `owners`."""
        which, values = self.gather(members)
        return Pool.of(owners.take(which), values, count)

    def cross(self, left: Array, right: Array) -> tuple[Array, Array, Array]:
        """Each value of a left owner against each of the right one's, as (pair, value, value), a pair's together."""
        a, b = self.values.take(left), self.values.take(right)
        simple = np.flatnonzero((a | b) >= 0)
        if len(self.bounds) == 1:
            return simple, a.take(simple), b.take(simple)
        rich = np.flatnonzero((np.minimum(a, b) < MISSING) & (a != MISSING) & (b != MISSING))
        starts, sizes = self._ranges(left.take(rich), a.take(rich))
        pair, on_left = spread(starts, np.minimum(sizes, MOST_COMPARED))
        starts, sizes = self._ranges(right.take(rich), b.take(rich))
        entry, on_right = spread(starts.take(pair), np.minimum(sizes, MOST_COMPARED).take(pair))
        return (
            np.append(simple, rich.take(pair).take(entry)),
            np.append(a.take(simple), self.values.take(on_left).take(entry)),
            np.append(b.take(simple), self.values.take(on_right)),
        )

    def shared(self, left: Array, right: Array) -> tuple[Array, Array]:
        """The values that both owners of a pair hold, as (pair, value)."""
        pair, a, b = self.cross(left, right)
        same = np.flatnonzero(a == b)
        return pair.take(same), a.take(same)

    def _ranges(self, owners: Array, heads: Array) -> tuple[Array, Array]:
        """Where in `values` each of these owners' values start, and how many they are."""
        starts, sizes = owners.astype(np.int32), (heads >= 0).astype(np.int32)
        rich = np.flatnonzero(heads < MISSING)
        nth = -2 - heads.take(rich)
        starts[rich] = self.bounds.take(nth)
        sizes[rich] = self.bounds.take(nth + 1) - starts.take(rich)
        return starts, sizes
