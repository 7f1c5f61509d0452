"""How common a value is, counted in people. Agreement on a value is worth less the more people have it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from badgelink.assets.linkage.arrays.codes import MISSING, Array, at, combine, find, pack, tally, unpack
from badgelink.assets.linkage.arrays.pools import Pool

# A name seen twice in twenty rows is not one person's in ten: a small file is read as part of a crowd this large.
SMALLEST_CROWD = 200
FEWEST_STRANGERS = 4_000  # a small file cannot show how common a name is, so the prior there must not rest on its size
_CONTACTS_PER_WORKPLACE = 6  # one person has a few addresses or numbers at a workplace, typos included


def holdings(stand_ins: Array, codes: Array) -> tuple[Array, Array]:
    """Each distinct (person, value). `stand_ins` names the person on each registration."""
    return Pool.of(stand_ins, codes, int(stand_ins.max(initial=-1)) + 1).entries


def told_apart(names: Array, companies: Array, contacts: Sequence[Array]) -> Array:
    """A name and a workplace stand in for a person, unless the name has far more emails or phones than workplaces.

    Then it is a crowd of namesakes, and each email or phone counts. Gives a code for each row's person.
    """
    count, is_crowd = int(names.max(initial=-1)) + 1, np.zeros(len(names), dtype=bool)
    rows = np.flatnonzero(np.bincount(names, minlength=count).take(names) > _CONTACTS_PER_WORKPLACE)
    workplaces = np.maximum(Pool.of(names[rows], companies[rows], count).sizes, 1)
    telling = np.full(len(names), MISSING, dtype=np.int32)
    for contact in contacts:
        is_many = Pool.of(names[rows], contact[rows], count).sizes > _CONTACTS_PER_WORKPLACE * workplaces
        crowd = rows[is_many[names[rows]] & ~is_crowd[rows]]
        telling[crowd], is_crowd[crowd] = contact[crowd], True
    return combine(names, telling) if is_crowd.any() else names


@dataclass(frozen=True)
class Frequencies:
    people: Array

    @classmethod
    def count(cls, stand_ins: Array, codes: Array, size: int) -> "Frequencies":
        return cls(np.bincount(holdings(stand_ins, codes)[1], minlength=size))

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

    @cached_property
    def one_offs(self) -> float:
        """The share of people whose value nobody else has. It is also the chance that the next one's is new."""
        return max(int((self.people == 1).sum()), 1) / self.total

    def of_variant(self, a: Array, b: Array, rate: float) -> Array:
        """The frequency to use when one value may be a variant of the other.

        A variant that nobody else uses is as telling as the commoner value itself. One that others use in its own
        right is weaker, and the more so the lower the `rate` at which values vary.
        """
        commoner = np.maximum(self.share[a], self.share[b])
        return commoner + np.minimum(self.others[a], self.others[b]) / rate


@dataclass(frozen=True)
class LocalFrequencies:
    """How common a value is among one employer's people: colleagues share an office, and strangers do not."""

    keys: Array
    people: Array
    totals: Array

    @classmethod
    def count(cls, employers: Array, holders: Array, values: Array, employer_count: int) -> "LocalFrequencies":
        """`employers` gives each person's; the rest are their `holdings`."""
        has_value = np.zeros(len(employers), dtype=bool)
        has_value[holders] = True
        totals = np.bincount(employers[has_value & (employers >= 0)], minlength=employer_count)
        employed = np.flatnonzero(employers.take(holders) >= 0)
        keys, people = tally(pack(employers.take(holders.take(employed)), values.take(employed)))
        return cls(keys, people.astype(np.int32), totals)

    @cached_property
    def usual(self) -> float:
        """How often two colleagues agree, over all employers."""
        rest = self.totals[unpack(self.keys)[0]] - 1
        agreeing = self.people * (self.people - 1.0) / np.maximum(rest, 1)
        return float((agreeing.sum() + 1) / (self.people[rest > 0].sum() + 2))

    def share(self, employers: Array, values: Array) -> Array:
        holders = at(self.people, find(self.keys, pack(employers, values)), 0)
        return (np.maximum(holders - 2, 0) + self.usual) / (np.maximum(self.totals[employers] - 2, 0) + 1)
