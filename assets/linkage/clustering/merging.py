"""Scores to groups, in rounds.

Each round merges the strongest pairs, each group at most once. A merged group is then scored afresh on all that it
holds, so a merge that its other members contradict does not happen, and no chain forms through one vague row.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from badgelink.assets.linkage.arrays.codes import MISSING, Array, best_of, distinct, find, pack, unordered, unpack
from badgelink.assets.linkage.clustering.ledger import MERGED, OPEN, OVERRULED, SUPERSEDED, Ledger
from badgelink.assets.linkage.clustering.rivals import rival_bits
from badgelink.assets.linkage.model.bits import PER_BIT
from badgelink.assets.linkage.model.comparing import Comparer
from badgelink.assets.linkage.model.models import Model
from badgelink.assets.linkage.model.weights import Weights, score
from badgelink.assets.linkage.profile.groups import Groups

HOPELESS = -8 * PER_BIT  # a pair below this is not scored again when a side grows
_WORTH_RIVALS = -5 * PER_BIT  # an open pair below this, about 3%, is too weak for its rivals to matter
_SURE = 3 * PER_BIT  # a partner of both sides is no rival from this score, about 89%, however low the cut-off is set
_MATCHING_PASSES = 4  # in one round. Pairs that are still free then wait for the next


@dataclass(frozen=True)
class Edges:
    """Open pairs of groups, sorted, with the lower group on the left."""

    left: Array
    right: Array
    scores: Array
    numbers: Array  # in the ledger

    def take(self, which: Array) -> "Edges":
        return Edges(self.left[which], self.right[which], self.scores[which], self.numbers[which])


@dataclass(frozen=True)
class Merger:
    comparer: Comparer
    weights: Mapping[Model, Weights]
    ledger: Ledger
    step: str
    cut_off: int

    def merge(self, groups: Groups, group_of: Array, numbers: Array, apart: tuple[Array, Array]) -> Array:
        """Merges from the ledger's pairs of these numbers, and gives the lead row that each registration ends under.

        `group_of` is each registration's group. No path ever joins a pair of rows in `apart`.
        """
        ledger, leads, parents = self.ledger, groups.leads, np.arange(len(groups), dtype=np.int32)
        originals = parents.copy()  # of each group that is still in play
        apart, first, number = (group_of[apart[0]], group_of[apart[1]]), ledger.entries.take(numbers), 1
        edges = Edges(group_of[first.left_rows], group_of[first.right_rows], first.scores, numbers)
        edges = edges.take(edges.scores > min(HOPELESS, self.cut_off - 1))
        while len(edges.left):
            is_overruled = find(distinct(unordered(*apart)), pack(edges.left, edges.right)) >= 0
            ledger.entries.outcomes[edges.numbers[is_overruled]] = OVERRULED
            edges = edges.take(~is_overruled)
            chosen = self._choose(groups, edges)
            if not len(chosen):
                break
            ledger.entries.outcomes[edges.numbers[chosen]] = MERGED
            parents[originals[edges.right[chosen]]] = originals[edges.left[chosen]]
            into = np.arange(len(groups), dtype=np.int32)
            into[edges.right[chosen]] = edges.left[chosen]
            has_grown = np.zeros(len(groups), dtype=bool)
            has_grown[edges.left[chosen]] = has_grown[edges.right[chosen]] = True
            edges = edges.take(into[edges.left] != into[edges.right])

            in_play = distinct(into[np.append(edges.left, edges.right)])
            renumbered = np.full(len(groups), MISSING, dtype=np.int32)
            renumbered[in_play] = np.arange(len(in_play))
            into = renumbered[into]
            members = np.flatnonzero(into >= 0)
            groups, originals = groups.regroup(members, into[members], len(in_play)), originals[in_play]
            both_in_play = (into[apart[0]] >= 0) & (into[apart[1]] >= 0)
            apart = into[apart[0][both_in_play]], into[apart[1][both_in_play]]

            number += 1
            is_stale = has_grown[edges.left] | has_grown[edges.right]
            ledger.entries.outcomes[edges.numbers[is_stale]] = SUPERSEDED
            edges = self._rescored(
                groups, Edges(into[edges.left], into[edges.right], edges.scores, edges.numbers), is_stale, number
            )
        doubtful = np.flatnonzero(edges.scores > _WORTH_RIVALS)
        ledger.entries.rival_bits[edges.numbers[doubtful]] = self._rivals(groups, edges, doubtful)
        ledger.entries.outcomes[edges.numbers] = OPEN
        return leads[roots(parents)][group_of]

    def write_scores(self, number: int, groups: Groups, left: Array, right: Array) -> Array:
        """Scores pairs of groups for the round of this number, and gives their numbers in the ledger."""
        compared = self.comparer.compare(groups, left, right)
        return self.ledger.write(self.step, number, compared, score(self.comparer.layout, self.weights, compared).total)

    def _rescored(self, groups: Groups, edges: Edges, is_stale: Array, number: int) -> Edges:
        left, right = unpack(distinct(unordered(edges.left[is_stale], edges.right[is_stale])))
        numbers, kept = self.write_scores(number, groups, left, right), edges.take(~is_stale)
        new = Edges(left, right, self.ledger.entries.scores[numbers], numbers)
        new = new.take(new.scores > HOPELESS)
        both = Edges(*(np.append(a, b) for a, b in zip(vars(kept).values(), vars(new).values(), strict=True)))
        return both.take(np.argsort(pack(both.left, both.right), kind="stable"))

    def _choose(self, groups: Groups, edges: Edges) -> Array:
        """The pairs to merge now. A pair that its rivals pull below the cut-off waits until one of its sides grows."""
        while True:
            eligible = np.flatnonzero(edges.scores + self.ledger.entries.rival_bits[edges.numbers] >= self.cut_off)
            chosen = eligible[
                _matching(edges.left[eligible], edges.right[eligible], edges.scores[eligible], len(groups))
            ]
            discount = self._rivals(groups, edges, chosen)
            self.ledger.entries.rival_bits[edges.numbers[chosen]] = discount
            passing = chosen[edges.scores[chosen] + discount >= self.cut_off]
            if len(passing) or not len(chosen):
                return passing

    def _rivals(self, groups: Groups, edges: Edges, chosen: Array) -> Array:
        def scorer(trial: Groups, left: Array, right: Array) -> Array:
            return score(self.comparer.layout, self.weights, self.comparer.compare(trial, left, right)).total

        return rival_bits(groups, edges.left, edges.right, edges.scores, chosen, max(self.cut_off, _SURE), scorer)


def _matching(left: Array, right: Array, scores: Array, count: int) -> Array:
    """Pairs that share no group, taking first those that are the best of both their groups."""
    # Equal scores are ranked by a hash, or all of one prolific person's rows would choose the same partner.
    merit = (scores - scores.min(initial=0)) * 1024 + (
        (left.astype(np.int64) * 40503 + right) * 2654435761 >> 20
    ) % 1024
    is_taken, open_pairs, chosen = np.zeros(count, dtype=bool), np.arange(len(left)), []
    for _ in range(_MATCHING_PASSES):
        a, b = left[open_pairs], right[open_pairs]
        best = best_of(np.column_stack([a, b]).ravel(), np.repeat(merit[open_pairs], 2), count) // 2
        mutual = (best[a] == np.arange(len(a))) & (best[b] == np.arange(len(a)))
        chosen.append(open_pairs[mutual])
        is_taken[a[mutual]] = is_taken[b[mutual]] = True
        open_pairs = open_pairs[~is_taken[a] & ~is_taken[b]]
    return np.sort(np.concatenate(chosen))


def roots(parents: Array) -> Array:
    while not np.array_equal(grandparents := parents[parents], parents):
        parents = grandparents
    return parents
