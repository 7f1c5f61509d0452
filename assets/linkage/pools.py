"""The values that a group of registrations holds between them, such as every email that a person has used."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from badgelink.assets.linkage.arrays import MISSING, Array, distinct, pack, spread, unpack

# Comparing two pools costs the product of their sizes, so only this many values of each are read.
MOST_COMPARED = 48
_SEVERAL = -2


@dataclass(frozen=True)
class Pool:
    """A set of values for each owner. Most owners have one value or none, and those take the short way."""

    first: Array  # each owner's lowest value, or MISSING
    only: Array  # the same, but _SEVERAL for an owner with more than one
    several_owners: Array  # those owners' entries, in order
    several_values: Array

    @classmethod
    def single(cls, values: Array) -> "Pool":
        none = np.zeros(0, dtype=np.int32)
        return cls(values, values, none, none)

    @classmethod
    def of(cls, owners: Array, values: Array, count: int) -> "Pool":
        values = values.astype(np.int32, copy=False)
        first = np.full(count, MISSING, dtype=np.int32)
        np.minimum.at(first.view(np.uint32), owners, values.view(np.uint32))  # unsigned, MISSING is the highest
        further = np.flatnonzero((values != first.take(owners)) & (values >= 0))
        only = first.copy()
        only[owners[further]] = _SEVERAL
        rich = np.flatnonzero(only == _SEVERAL)
        entries = np.append(pack(rich, first[rich]), pack(owners[further], values[further]))
        return cls(first, only, *unpack(distinct(entries, nearly_sorted=True)))

    @cached_property
    def sizes(self) -> Array:
        several = np.bincount(self.several_owners, minlength=len(self.only))
        return np.maximum(several, self.only >= 0).astype(np.int32)

    @cached_property
    def entries(self) -> tuple[Array, Array]:
        """Every (owner, value)."""
        return self.gather(np.arange(len(self.only)))

    def gather(self, owners: Array) -> tuple[Array, Array]:
        """The values of some owners, as (position in `owners`, value)."""
        only = self.only.take(owners)
        simple, rich = np.flatnonzero(only >= 0), np.flatnonzero(only == _SEVERAL)
        if not len(rich):
            return simple, only.take(simple)
        starts, values = self._listed
        which, entries = spread(starts[owners[rich]], self.sizes[owners[rich]])
        return np.append(simple, rich[which]), np.append(only.take(simple), values.take(entries))

    def regroup(self, members: Array, owners: Array, count: int) -> "Pool":
        """Pool the values of `members` under their new `owners`."""
        which, values = self.gather(members)
        return Pool.of(owners.take(which), values, count)

    def cross(self, left: Array, right: Array) -> tuple[Array, Array, Array]:
        """Each value of a left owner against each of the right one's, as (pair, value, value), a pair's together."""
        a, b = self.only.take(left), self.only.take(right)
        simple = np.flatnonzero((a | b) >= 0)
        if not len(self.several_owners):
            return simple, a.take(simple), b.take(simple)
        rich = np.flatnonzero((np.minimum(a, b) == _SEVERAL) & (a != MISSING) & (b != MISSING))
        left, right, (starts, values) = left.take(rich), right.take(rich), self._listed
        pair, on_left = spread(starts.take(left), np.minimum(self.sizes.take(left), MOST_COMPARED))
        right = right.take(pair)
        entry, on_right = spread(starts.take(right), np.minimum(self.sizes.take(right), MOST_COMPARED))
        return (
            np.append(simple, rich.take(pair).take(entry)),
            np.append(a.take(simple), values.take(on_left).take(entry)),
            np.append(b.take(simple), values.take(on_right)),
        )

    def shared(self, left: Array, right: Array) -> tuple[Array, Array]:
        """The values that both owners of a pair hold, as (pair, value)."""
        pair, a, b = self.cross(left, right)
        same = np.flatnonzero(a == b)
        return pair.take(same), a.take(same)

    @cached_property
    def _listed(self) -> tuple[Array, Array]:
        """Where each owner's values start in one array of all values."""
        starts = np.arange(len(self.only), dtype=np.int32)
        heads = np.flatnonzero(np.diff(self.several_owners, prepend=-1))
        starts[self.several_owners[heads]] = len(starts) + heads
        return starts, np.append(self.first, self.several_values)
