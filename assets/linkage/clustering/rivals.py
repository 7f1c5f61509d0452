"""Rivals. A row that fits two different people equally well belongs to each with a chance of about a half.

Before X and A merge, each other partner B of theirs is scored against the two together. If B fits them together
as well as it fitted either alone, it is probably the same person and no rival. Otherwise its odds count against
the merge.
"""

from collections.abc import Callable

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, find, is_first, pack, runs, spread, unordered
from badgelink.assets.linkage.model.bits import PER_BIT, hundredths
from badgelink.assets.linkage.profile.groups import Groups

_WITHIN = 7 * PER_BIT  # a partner this much weaker than the merge changes its probability by under 1%
_MOST_RIVALS = 24  # on each side, strongest first

Scorer = Callable[[Groups, Array, Array], Array]


def rival_bits(
    groups: Groups, left: Array, right: Array, scores: Array, chosen: Array, sure: int, scorer: Scorer
) -> Array:
    """The discount, in hundredths of a bit, for each chosen pair. Pairs come sorted, with the lower group on the left.

    A partner that scores `sure` or more against both sides is taken to be the same person.
    """
    if not len(chosen):
        return np.zeros(0, dtype=np.int16)
    strong = np.flatnonzero(scores >= scores[chosen].min() - _WITHIN)
    ends, others = np.append(left[strong], right[strong]), np.append(right[strong], left[strong])
    strengths = np.tile(scores[strong], 2)
    is_side = np.zeros(len(groups), dtype=bool)
    is_side[left[chosen]] = is_side[right[chosen]] = True
    order = np.flatnonzero(is_side[ends] & (np.bincount(ends, minlength=len(groups))[ends] > 1))
    order = order[np.argsort(pack(ends[order], strengths.max() - strengths[order]), kind="stable")]
    ends = ends[order]
    others, strengths = others[order], strengths[order]
    degrees = np.bincount(ends, minlength=len(groups))
    starts = np.cumsum(degrees) - degrees

    sides, partners = np.append(left[chosen], right[chosen]), np.append(right[chosen], left[chosen])
    side, edge = spread(starts[sides], np.minimum(degrees[sides], _MOST_RIVALS))
    pair = side % len(chosen)
    near = (others[edge] != partners[side]) & (strengths[edge] >= scores[chosen][pair] - _WITHIN)
    side, pair, rival, alone = side[near], pair[near], others[edge[near]], strengths[edge[near]]
    with_other = find(pack(left, right), unordered(partners[side], rival))
    doubtful = (with_other < 0) | (np.minimum(scores[with_other], alone) < sure)
    pair, rival, alone = pair[doubtful], rival[doubtful], alone[doubtful]
    order = np.lexsort((-alone, rival, pair))
    order = order[is_first(pack(pair, rival)[order])]
    pair, rival, alone = pair[order], rival[order], alone[order]
    if not len(pair):
        return np.zeros(len(chosen), dtype=np.int16)

    firsts, lengths = runs(pair)
    tried, trials = chosen[pair[firsts]], np.arange(len(firsts))
    challengers, challenger = np.unique(rival, return_inverse=True)
    members = np.concatenate([left[tried], right[tried], challengers])
    owners = np.concatenate([trials, trials, len(trials) + np.arange(len(challengers))])
    trial_groups = groups.regroup(members, owners, len(trials) + len(challengers))
    together = scorer(trial_groups, np.repeat(trials, lengths), len(trials) + challenger)
    excess = np.maximum((1 + np.exp2(alone / PER_BIT)) / (1 + np.exp2(together / PER_BIT)) - 1, 0)
    return hundredths(-np.log2(1 + np.bincount(pair, excess, len(chosen))))
