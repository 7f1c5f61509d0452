"""Pairs of groups under comparison, and how the many values on each side come to one verdict."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, runs
from badgelink.assets.linkage.profile.groups import Groups
from badgelink.assets.linkage.profile.records import Records


class Verdict(NamedTuple):
    """What a judge found. Each array has an item for each pair."""

    levels: Array
    frequencies: Array  # of the value agreed on
    # Groups that hold many values agree on one by chance more often. This is the values tried for each that agreed.
    tries: Array

    def where(self, holds: Array, otherwise: "Verdict") -> "Verdict":
        return Verdict(*(np.where(holds, a, b) for a, b in zip(self, otherwise, strict=True)))


@dataclass(frozen=True)
class Pairs:
    records: Records
    groups: Groups
    left: Array
    right: Array

    def __len__(self) -> int:
        return len(self.left)

    def take(self, which: Array) -> "Pairs":
        return replace(self, left=self.left[which], right=self.right[which])

    @cached_property
    def sides(self) -> Array:
        """The left groups and the right ones, as two rows."""
        return np.array([self.left, self.right])

    @cached_property
    def are_registrations(self) -> Array:
        """False where a side comes from outside, as a scan does."""
        return self.groups.leads[self.sides].max(axis=0) < self.records.registrations

    def share(self, column: str) -> Array:
        """Whether the two groups of each pair hold a value in common."""
        result = np.zeros(len(self), dtype=bool)
        result[self.groups.pools[column].shared(self.left, self.right)[0]] = True
        return result

    def values(self, column: str) -> tuple[Array, Array, Array]:
        """Every value of each left group against every value of its right one, as (pair, value, value)."""
        return self.groups.pools[column].cross(self.left, self.right)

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
