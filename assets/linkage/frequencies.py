"""How common a value is, counted in people. Agreement on a value is worth less the more people have it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from badgelink.assets.linkage.arrays import Array, at, distinct, find, pack, tally, unpack

# A name seen twice in twenty rows is not one person's in ten: a small file is read as part of a crowd this large.
SMALLEST_CROWD = 200


@dataclass(frozen=True)
class Frequencies:
    people: Array

    @classmethod
    def count(cls, stand_ins: Array, codes: Array, size: int) -> "Frequencies":
        present = (codes >= 0) & (stand_ins >= 0)
        values, _ = unpack(distinct(pack(codes[present], stand_ins[present])))
        return cls(np.bincount(values, minlength=size))

    @cached_property
    def total(self) -> int:
        return max(int(self.people.sum()), SMALLEST_CROWD)

    @cached_property
    def share(self) -> Array:
        """The chance that a stranger has a value too. The pair in question is mostly left out of the count."""
        return (np.maximum(self.people - 1.5, 0.5) / self.total).astype(np.float32)

    @cached_property
    def others(self) -> Array:
        """The share of people besides its one holder that have a value. It is zero for a one-off typo."""
        return (np.maximum(self.people - 1, 0) / self.total).astype(np.float32)

    def of_variant(self, a: Array, b: Array, ways: Array | float, rate: float) -> Array:
        """The frequency to use when one value may be a variant of the other.

        A variant that nobody else uses is as telling as the commoner value itself. One that others use in its own
        right is weaker, by the number of `ways` in which the commoner value could have varied at this `rate`.
        """
        commoner = np.maximum(self.share[a], self.share[b])
        return commoner + np.minimum(self.others[a], self.others[b]) * ways / rate


@dataclass(frozen=True)
class LocalFrequencies:
    """How common a value is among one employer's people: colleagues share an office, and strangers do not."""

    keys: Array
    people: Array
    totals: Array
    usual: float

    @classmethod
    def count(cls, stand_ins: Array, employers: Array, codes: Array, employer_count: int) -> "LocalFrequencies":
        present = (codes >= 0) & (stand_ins >= 0) & (employers >= 0)
        employer_of = np.zeros(int(stand_ins.max(initial=0)) + 1, dtype=np.int32)
        employer_of[stand_ins[present]] = employers[present]
        holders, values = unpack(distinct(pack(stand_ins[present], codes[present])))
        keys, people = tally(pack(employer_of[holders], values))
        totals = np.bincount(employer_of[distinct(holders)], minlength=employer_count)
        rest = totals[unpack(keys)[0]] - 1
        agreeing = people * (people - 1) / np.maximum(rest, 1)
        return cls(keys, people, totals, float((agreeing.sum() + 1) / (people[rest > 0].sum() + 2)))

    def share(self, employers: Array, values: Array) -> Array:
        holders = at(self.people, find(self.keys, pack(employers, values)), 0)
        return (np.maximum(holders - 2, 0) + self.usual) / (np.maximum(self.totals[employers] - 2, 0) + 1)
