"""Expectation maximisation of m and the prior, on counts of agreement patterns, with u held at what the data show."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, combine, firsts
from badgelink.assets.linkage.model.bits import probability
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.weights import level_bits

MOST_ITERATIONS = 200  # a sound fit takes about ten
PSEUDO_PAIRS = 30  # the starting values weigh as much as this many matches
_TOLERANCE_BITS = 0.01  # the precision to which bits are stored
_PSEUDO_EXPOSURE = 50  # the starting prior weighs as much as the matches of this many groups


@dataclass(frozen=True)
class Patterns:
    codes: Array  # a row for each comparison
    shifts: Array  # the bits that do not depend on m: the values' rarity and the size of the crowd
    weights: Array
    owners: Array | None = None  # where at most one of an owner's pairs can be a match

    @classmethod
    def count(cls, codes: Array, shifts: Array, weights: Array) -> "Patterns":
        """Pairs with the same levels and the same rarity, to half a bit, are one pattern."""
        halves = np.rint(shifts * 2).astype(np.int32)
        pattern = combine(*codes.astype(np.int32), halves - halves.min(initial=0))
        examples = firsts(pattern)
        return cls(codes[:, examples], halves[examples] / 2, np.bincount(pattern, weights, len(examples)))


@dataclass(frozen=True)
class Solution:
    m: Array
    partners: float
    matches: Array  # the expected matches in each cell
    posteriors: Array
    iterations: int
    is_converged: bool


def smoothed(layout: Layout, counts: Array, usual: Array, strength: Array | float = PSEUDO_PAIRS) -> Array:
    return (counts + strength * usual) / (layout.block_totals(counts) + strength)


def partners_given(exposure: float, usual: float) -> Callable[[float], float]:
    """The prior that a number of matches implies, where `exposure` matches would mean one partner each."""
    return lambda matches: (matches + usual * _PSEUDO_EXPOSURE) / (exposure + _PSEUDO_EXPOSURE)


def one_owner(odds: Array, owners: Array) -> Array:
    """Each pair's probability, where an owner has at most one match: its odds against those of all and of none."""
    return odds / (1 + np.bincount(owners, odds)[owners])


def maximise(
    layout: Layout,
    patterns: Patterns,
    start: Array,
    usual: Array,
    strength: Array,
    u: Array,
    held: Array,
    partners: float,
    prior_of: Callable[[float], float],
) -> Solution:
    """Cells that are `held` keep their starting m. The rest are pulled towards `usual`, as by `strength` matches."""
    cells = (patterns.codes + layout.offsets).astype(np.intp)
    m, iteration = start, 0
    while True:
        iteration += 1
        total = level_bits(layout, m, u)[cells].sum(axis=0) + patterns.shifts + np.log2(partners)
        posteriors = probability(total) if patterns.owners is None else one_owner(np.exp2(total), patterns.owners)
        expected = posteriors * patterns.weights
        matches = np.bincount(cells.ravel(), np.tile(expected, len(cells)), len(m))
        new_m = np.where(held, start, smoothed(layout, matches, usual, strength))
        new_partners = prior_of(expected.sum())
        moved = np.abs(np.log2((np.append(new_m, new_partners) + 1e-4) / (np.append(m, partners) + 1e-4))).max()
        m, partners = new_m, new_partners
        if moved < _TOLERANCE_BITS or iteration >= MOST_ITERATIONS:
            return Solution(m, partners, matches, posteriors, iteration, bool(moved < _TOLERANCE_BITS))
