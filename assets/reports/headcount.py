"""How many different people of a segment an exhibitor met, when some scans could belong to several people.

Adding up probabilities would count a person twice who was scanned twice, and treating candidates as independent would
let one scan belong to two namesakes. So the interval comes from drawing one owner for every scan, many times over.
Each draw also decides whether each person who said too little belongs to the segment.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from badgelink.assets.reports.likelihoods import Rate

LEVEL = 0.95
SURE = -1  # the group of those who are known to be in the segment
_DRAWS = 4000
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Headcount:
    expected: float
    low: int
    high: int


def headcount(
    scans: NDArray, people: NDArray, probabilities: NDArray, groups: NDArray | None = None, rates: Sequence[Rate] = ()
) -> Headcount:
    """The arrays hold one entry for each scan and each of its candidates who is, or may be, in the segment.

    A candidate's group is SURE, or else the place in `rates` of the chance that they are in it.
    """
    if not len(scans):
        return Headcount(0.0, 0, 0)
    order = np.lexsort((people, scans))
    scan, person = (np.unique(values[order], return_inverse=True)[1] for values in (scans, people))
    probability = probabilities[order].astype(float)
    group = np.full(person.max() + 1, SURE)
    if groups is not None:
        group[person] = groups[order]

    missed = np.ones(len(group))
    np.multiply.at(missed, person, 1 - probability)
    means = np.array([*(rate.mean for rate in rates), 1.0])  # SURE picks the last
    counts = _drawn_counts(scan, person, probability, group, rates)
    low, high = np.quantile(counts, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], method="inverted_cdf").tolist()
    return Headcount(float((1 - missed) @ means[group]), low, high)


def _drawn_counts(
    scan: NDArray, person: NDArray, probability: NDArray, group: NDArray, rates: Sequence[Rate]
) -> NDArray:
    """Each candidate has a stretch of their scan's unit interval, and owns the scan when its draw lands there."""
    before = np.cumsum(probability) - probability
    start = before - before[np.searchsorted(scan, scan)]
    by_person = np.argsort(person, kind="stable")
    scan, start, end = scan[by_person], start[by_person], (start + probability)[by_person]
    first_entries = np.searchsorted(person[by_person], np.arange(len(group)))

    random = np.random.default_rng(0)  # the same question always gets the same answer
    # People of one group share one rate in each draw, since an error in it is an error for all of them.
    drawn_rates = np.column_stack([*(random.beta(r.inside, r.outside, _DRAWS) for r in rates), np.ones(_DRAWS)])
    batch = max(1, _CELLS_AT_ONCE // len(scan))
    counts = []
    for done in range(0, _DRAWS, batch):
        chance = drawn_rates[done : done + batch, group]
        draw = random.random((len(chance), scan.max() + 1))[:, scan]
        is_met = np.logical_or.reduceat((start <= draw) & (draw < end), first_entries, axis=1)
        counts.append((is_met & (random.random(chance.shape) < chance)).sum(axis=1))
    return np.concatenate(counts)
