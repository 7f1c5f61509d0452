"""Registrations believed to be one person's. Groups, not rows, are compared, on everything that they hold."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from badgelink.assets.linkage.arrays import Array, best_of
from badgelink.assets.linkage.pools import Pool, Single
from badgelink.assets.linkage.records import Records


@dataclass(frozen=True)
class Groups:
    leads: Array  # the row that names each group in the output tables
    rows: Array  # how many registrations each holds
    pools: Mapping[str, Pool | Single]
    span_starts: Array  # the first and last day of each value of the pool "span": a time at one employer
    span_ends: Array

    def __len__(self) -> int:
        return len(self.leads)

    @classmethod
    def of_rows(cls, records: Records, rows: Array, owners: Array, leads: Array) -> "Groups":
        count = len(leads)
        pools = {field: Pool.of(owners, codes[rows], count) for field, codes in records.codes.items()}
        starts, ends = records.days[leads].copy(), records.days[leads].copy()
        np.minimum.at(starts, owners, records.days[rows])
        np.maximum.at(ends, owners, records.days[rows])
        everyone = np.arange(count, dtype=np.int32)
        pools["span"] = Pool(everyone, everyone, count)
        return cls(leads, np.bincount(owners, minlength=count).astype(np.int32), pools, starts, ends)

    @classmethod
    def singly(cls, records: Records) -> "Groups":
        """Every row as a group by itself."""
        everyone = np.arange(len(records.keys), dtype=np.int32)
        pools = {field: Single(codes) for field, codes in (records.codes | {"span": everyone}).items()}
        return cls(everyone, np.ones(len(everyone), dtype=np.int32), pools, records.days, records.days)

    def regroup(self, members: Array, owners: Array, count: int) -> "Groups":
        """New groups made of these ones. Each is led by the lead of its largest member."""
        leads = self.leads[members[best_of(owners, self.rows[members], count)]]
        pools = {field: pool.regroup(members, owners, count) for field, pool in self.pools.items()}
        rows = np.bincount(owners, self.rows[members], count).astype(np.int32)
        return Groups(leads, rows, pools, self.span_starts, self.span_ends)
