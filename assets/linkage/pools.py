"""The values that a group of registrations holds between them, such as every email that a person has used."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from badgelink.assets.linkage.arrays import MISSING, Array, at, distinct, pack, spread, unpack

# Comparing two pools costs the product of their sizes, so only this many values of each are read.
MOST_COMPARED = 48


class _Sets(ABC):
    @abstractmethod
    def gather(self, owners: Array) -> tuple[Array, Array]:
        """The values of some owners, as (position in `owners`, value)."""

    @abstractmethod
    def cross(self, left: Array, right: Array) -> tuple[Array, Array, Array]:
        """Each value of a left owner against each of the right one's, as (pair, value, value), in order of pair."""

    def regroup(self, members: Array, owners: Array, count: int) -> "Pool":
        """Pool the values of `members` under their new `owners`."""
        which, values = self.gather(members)
        return Pool.of(owners[which], values, count)

    def shared(self, left: Array, right: Array) -> tuple[Array, Array]:
        """The values that both owners of a pair hold, as (pair, value)."""
        pair, a, b = self.cross(left, right)
        same = a == b
        return pair[same], a[same]


@dataclass(frozen=True)
class Single(_Sets):
    """At most one value for each owner, as a single row has."""

    first: Array

    def gather(self, owners: Array) -> tuple[Array, Array]:
        values = self.first[owners]
        which = np.flatnonzero(values >= 0)
        return which, values[which]

    def cross(self, left: Array, right: Array) -> tuple[Array, Array, Array]:
        a, b = self.first[left], self.first[right]
        pair = np.flatnonzero((a | b) >= 0)
        return pair, a[pair], b[pair]


@dataclass(frozen=True)
class Pool(_Sets):
    """A set of values for each of `count` owners, as (owner, value) entries in order."""

    owners: Array
    values: Array
    count: int

    @classmethod
    def of(cls, owners: Array, values: Array, count: int) -> "Pool":
        present = (values >= 0) & (owners >= 0)
        return cls(*unpack(distinct(pack(owners[present], values[present]))), count)

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.owners, minlength=self.count).astype(np.int32)

    @cached_property
    def starts(self) -> Array:
        return np.cumsum(self.sizes, dtype=np.int32) - self.sizes

    @cached_property
    def first(self) -> Array:
        """One value of each owner: the lowest."""
        return at(self.values, np.where(self.sizes > 0, self.starts, MISSING))

    def gather(self, owners: Array) -> tuple[Array, Array]:
        which, entries = spread(self.starts[owners], self.sizes[owners])
        return which, self.values[entries]

    def cross(self, left: Array, right: Array) -> tuple[Array, Array, Array]:
        on_left = np.minimum(self.sizes[left], MOST_COMPARED)
        on_right = np.minimum(self.sizes[right], MOST_COMPARED)
        pair, within = spread(np.zeros(len(left), dtype=np.int32), on_left * on_right)
        down, across = np.divmod(within.astype(np.int32), on_right[pair])
        return pair, self.values[self.starts[left][pair] + down], self.values[self.starts[right][pair] + across]
