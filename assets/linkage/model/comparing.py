"""Pairs of groups to levels. What the levels are worth is settled elsewhere."""

from concurrent.futures import Executor
from dataclasses import dataclass, fields

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.comparisons.comparison import verdicts_on
from badgelink.assets.linkage.comparisons.employer import EMPLOYER
from badgelink.assets.linkage.comparisons.pairs import Pairs
from badgelink.assets.linkage.comparisons.whole_name import WHOLE_NAME
from badgelink.assets.linkage.model.bits import hundredths
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.models import model_of
from badgelink.assets.linkage.profile.groups import Groups
from badgelink.assets.linkage.profile.records import Records

_CHUNK = 60_000  # pairs at a time: few enough for their arrays to stay in the processor's cache


@dataclass(frozen=True)
class Compared:
    """Pairs run along the last axis. Bits are in hundredths."""

    codes: Array  # for each comparison
    rarity: Array  # for each comparison: -log2 of the agreed value's frequency, where its level is value-specific
    overlap: Array
    model: Array
    left_row: Array
    right_row: Array
    left_size: Array
    right_size: Array

    def __len__(self) -> int:
        return len(self.model)

    def take(self, which: Array) -> "Compared":
        return Compared(*(getattr(self, part.name).take(which, axis=-1) for part in fields(self)))

    @classmethod
    def join(cls, pieces: list["Compared"]) -> "Compared":
        return cls(*(np.concatenate([getattr(piece, part.name) for piece in pieces], axis=-1) for part in fields(cls)))


@dataclass(frozen=True)
class Comparer:
    records: Records
    layout: Layout
    workers: Executor

    def compare(self, groups: Groups, left: Array, right: Array) -> Compared:
        if len(left) < _CHUNK // 8:
            return self._compare(groups, left, right)
        chunks = 2 * -(-len(left) // (2 * _CHUNK))
        sides = np.array_split(left, chunks), np.array_split(right, chunks)
        return Compared.join(list(self.workers.map(lambda a, b: self._compare(groups, a, b), *sides)))

    def compare_rows(self, left: Array, right: Array) -> Compared:
        """Single registrations, not the groups that they belong to."""
        return self.compare(Groups.singly(self.records), left, right)

    def levels(self, compared: Compared, name: str) -> Array:
        index = self.layout.names.index(name)
        return self.layout.numbers[compared.codes[index] + self.layout.offsets[index]]

    def agree(self, compared: Compared, name: str) -> Array:
        index = self.layout.names.index(name)
        return self.layout.agrees[compared.codes[index] + self.layout.offsets[index]]

    def differ(self, compared: Compared, name: str) -> Array:
        return (self.levels(compared, name) > 0) & ~self.agree(compared, name)

    def _compare(self, groups: Groups, left: Array, right: Array) -> Compared:
        layout, pairs = self.layout, Pairs(self.records, groups, left, right)
        codes = np.zeros((len(layout.comparisons), len(left)), dtype=np.int8)
        rarity = np.zeros(codes.shape, dtype=np.int16)
        verdict = verdicts_on(pairs)
        strata = {
            each.name: np.array([0, *(1 + level.agrees for level in each.levels)], np.int8)[verdict(each).levels]
            for each in layout.comparisons
        }
        for index, comparison in enumerate(layout.comparisons):
            level, frequency, tries = verdict(comparison)
            codes[index] = level
            if comparison.given:
                stratum = np.maximum.reduce([strata[parent] for parent in comparison.given])
                codes[index] += (level > 0) * stratum * np.int8(len(comparison.levels))
            is_specific = (layout.rates[layout.offsets[index, 0] :] > 0)[codes[index]]
            weighed = np.flatnonzero(is_specific | (tries > 1))
            rarity[index, weighed] = hundredths(-np.log2((np.where(is_specific, frequency, 1) * tries)[weighed]))
        sides = groups.leads[left], groups.leads[right], groups.rows[left], groups.rows[right]
        return Compared(codes, rarity, hundredths(verdict(WHOLE_NAME)), model_of(verdict(EMPLOYER).levels), *sides)
