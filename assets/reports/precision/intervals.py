"""A share and its 95% interval, from a stratified sample in which errors are rare.

The textbook variance is zero for a stratum with no errors, so it claims certainty about thousands of pairs from a few
dozen labels. Here each stratum's unlabelled pairs are instead drawn many times from what its labels allow, with one
imagined label added where it would do the most harm, and as many times with one added where it would do the most good.
For a single large stratum that gives the mid-p binomial interval, where it takes 299 faultless labels to show 0.99.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from badgelink.assets.text import percent

HIT, MISS, NEITHER = range(3)
DRAWS = 20_000


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float
    if_told: tuple[float, float] | None = None  # the least and most that "cannot tell" answers could make the value

    def __str__(self) -> str:
        return f"{percent(self.value)} (95% interval {percent(self.low)} to {percent(self.high)})"


@dataclass(frozen=True)
class Tally:
    """One stratum's labels. The share in question is hits over hits and misses, and ignores pairs that are neither."""

    population: int
    counts: tuple[int, int, int]  # in the order HIT, MISS, NEITHER
    worst: int = MISS  # of the outcomes that a pair in this stratum can have
    best: int = HIT

    def totals(self, imagined: int | None = None) -> np.ndarray:
        """The expected count of each outcome in the whole stratum."""
        counts = self._with(imagined)
        return self.counts + (self.population - sum(self.counts)) * counts / max(counts.sum(), 1)

    def draw_totals(self, rng: np.random.Generator, imagined: int | None) -> np.ndarray:
        mass = rng.standard_gamma(self._with(imagined), (DRAWS, 3))
        return self.counts + rng.multinomial(self.population - sum(self.counts), mass / mass.sum(1, keepdims=True))

    def _with(self, imagined: int | None) -> np.ndarray:
        return np.add(self.counts, [outcome == imagined for outcome in range(3)])


def estimate(tallies: Sequence[Tally]) -> Interval | None:
    """None when no label is a hit or a miss. A stratum with no labels at all widens the interval to cover anything."""
    totals = sum((tally.totals() for tally in tallies), np.zeros(3))
    if not totals[HIT] + totals[MISS]:
        return None
    value, rng = float(_share(totals)), np.random.default_rng(0)
    worst = _draw_shares(tallies, [tally.worst for tally in tallies], totals, rng)
    best = _draw_shares(tallies, [tally.best for tally in tallies], totals, rng)
    low, high = np.quantile(np.concatenate([worst, best]), [0.025, 0.975]).tolist()
    return Interval(value, min(low, value), max(high, value))


def _draw_shares(
    tallies: Sequence[Tally], outcomes: list[int], totals: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Plausible shares, with a label of the given outcome imagined in the stratum where it moves the share most."""
    moves = [
        abs(_share(totals - tally.totals() + tally.totals(outcome)) - _share(totals)) if any(tally.counts) else -1
        for tally, outcome in zip(tallies, outcomes, strict=True)
    ]
    drawn = [
        tally.draw_totals(rng, outcome if place == np.argmax(moves) or not any(tally.counts) else None)
        for place, (tally, outcome) in enumerate(zip(tallies, outcomes, strict=True))
    ]
    return _share(np.sum(drawn, axis=0))


def _share(totals: np.ndarray) -> np.ndarray:
    return totals[..., HIT] / np.maximum(totals[..., HIT] + totals[..., MISS], 1e-9)
