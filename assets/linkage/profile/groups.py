"""Registrations believed to be one person's. Groups, not rows, are compared, on everything that they hold."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock

import numpy as np

from badgelink.assets.linkage.arrays.codes import MISSING, Array, best_of
from badgelink.assets.linkage.arrays.pools import Pool
from badgelink.assets.linkage.profile.records import Records


class Pools(dict[str, Pool]):
    """A pool for each field, made when it is first needed, by whichever thread needs it."""

    def __init__(self, make: Callable[[str], Pool]) -> None:
        self._make = make
        self._locks: dict[str, Lock] = {}

    def __missing__(self, field: str) -> Pool:
        with self._locks.setdefault(field, Lock()):
            if field not in self:
                self[field] = self._make(field)
        return self[field]


@dataclass(frozen=True)
class Groups:
    leads: Array  # the row that names each group in the output tables
    rows: Array  # how many registrations each holds
    pools: Pools
    span_starts: Array  # the first and last day of each value of the pool "span": a time at one employer
    span_ends: Array

    def __len__(self) -> int:
        return len(self.leads)

    @classmethod
    def of_rows(cls, records: Records, rows: Array, owners: Array, leads: Array) -> "Groups":
        count, owners = len(leads), owners.astype(np.intp)
        pools = Pools(lambda field: Pool.of(owners, records.codes[field].take(rows), count))
        days = records.days[rows]
        starts, ends = np.full((2, count), MISSING, dtype=np.int32)
        np.minimum.at(starts.view(np.uint32), owners, days.view(np.uint32))  # unsigned, MISSING is the highest
        np.maximum.at(ends, owners, days)
        pools["span"] = _spans(ends)
        return cls(leads, np.bincount(owners, minlength=count).astype(np.int32), pools, starts, ends)

    @classmethod
    def led_by(cls, records: Records, leads: Array) -> tuple["Groups", Array]:
        """The groups of the registrations that have one lead row, and each registration's group."""
        is_lead = np.zeros(len(leads), dtype=bool)
        is_lead[leads] = True
        group_of = (np.cumsum(is_lead, dtype=np.int32) - 1)[leads]
        return cls.of_rows(records, np.arange(len(leads)), group_of, np.flatnonzero(is_lead).astype(np.int32)), group_of

    @classmethod
    def singly(cls, records: Records) -> "Groups":
        """Every row as a group by itself."""
        everyone = np.arange(len(records.keys), dtype=np.int32)
        pools = Pools(lambda field: Pool.single(records.codes.get(field, everyone)))
        pools["span"] = _spans(records.days)
        return cls(everyone, np.ones(len(everyone), dtype=np.int32), pools, records.days, records.days)

    def regroup(self, members: Array, owners: Array, count: int) -> "Groups":
        """New groups made of these ones. Each is led by the lead of its largest member."""
        leads = self.leads[members[best_of(owners, self.rows[members], count)]]
        rows = np.bincount(owners, self.rows[members], count).astype(np.int32)
        pools = Pools(lambda field: self.pools[field].regroup(members, owners, count))
        return Groups(leads, rows, pools, self.span_starts, self.span_ends)


def _spans(ends: Array) -> Pool:
    """Each group's own span. Rows with no day give none, and timing then says nothing."""
    return Pool.single(np.where(ends == MISSING, MISSING, np.arange(len(ends), dtype=np.int32)))
