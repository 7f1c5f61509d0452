"""Pairs of groups under comparison, and how many values on each side come to one verdict."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, runs
from badgelink.assets.linkage.profile.groups import Groups
from badgelink.assets.linkage.profile.records import Records


class Verdict(NamedTuple):
    levels: Array
    frequencies: Array
    # Groups that hold many values agree on one by chance more often. This is the values tried for each that agreed.
    tries: Array


@dataclass
class Pairs:
    records: Records
    groups: Groups
    left: Array
    right: Array
    levels: dict[str, Array] = field(default_factory=dict)  # of the comparisons made so far
    ahead: dict[str, Verdict] = field(default_factory=dict)  # what one judge has already found out for a later one
    workplace: Array = field(default_factory=lambda: np.zeros(0, np.int32))  # the employer of a pair of colleagues

    def __len__(self) -> int:
        return len(self.left)

    def values(self, name: str) -> tuple[Array, Array, Array]:
        return self.groups.pools[name].cross(self.left, self.right)

    def strongest(self, pair: Array, level: Array, frequency: Array | None = None, different: int = 0) -> Verdict:
        """Each pair's best level among its values, with the commonest value that reaches it.

        Values at the level `different` count as failed tries.
        """
        verdict = Verdict(np.zeros(len(self), np.int8), np.ones(len(self), np.float32), np.ones(len(self), np.float32))
        frequency = np.ones(len(pair), np.float32) if frequency is None else np.minimum(frequency, 1, dtype=np.float32)
        verdict.levels[pair], verdict.frequencies[pair] = level, frequency
        repeated = pair[1:] == pair[:-1]
        if repeated.any():
            several = np.flatnonzero(np.append(repeated, False) | np.append(False, repeated))
            pair, level, frequency = pair[several], level[several], frequency[several]
            starts, lengths = runs(pair)
            # Positive floats order as their bit patterns do, so one maximum settles level and frequency together.
            best = np.maximum.reduceat((-level.astype(np.int64) << 32) | frequency.view(np.int32), starts)
            agreed = np.add.reduceat(level != different, starts, dtype=np.int32)
            pair = pair[starts]
            verdict.levels[pair], verdict.frequencies[pair] = -(best >> 32), best.astype(np.int32).view(np.float32)
            verdict.tries[pair] = np.where(agreed > 0, lengths / np.maximum(agreed, 1), 1)
        return verdict

    def frequency(self, name: str, pair: Array, value: Array, agree: Array) -> Array:
        """Among colleagues, a value is as common as it is at their employer."""
        shares = self.records.frequencies[name].share[value]
        if name in self.records.local:
            local = np.flatnonzero(agree & (self.workplace[pair] >= 0))
            among_colleagues = self.records.local[name].share(self.workplace[pair[local]], value[local])
            shares[local] = np.maximum(among_colleagues, shares[local])
        return shares

    def staff(self, which: Array) -> Array:
        """The head count of these pairs' employer; infinite for strangers."""
        workplace, staff = self.workplace[which], np.full(len(which), np.inf, dtype=np.float32)
        staff[workplace >= 0] = np.maximum(self.records.employers.frequencies.people[workplace[workplace >= 0]], 1)
        return staff


Judge = Callable[[Pairs], Verdict]
