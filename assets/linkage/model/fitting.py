"""What each class of pair is estimated from: a sample of its candidates, and strangers drawn at random."""

from dataclasses import dataclass, field, replace

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, evenly
from badgelink.assets.linkage.comparisons.employer import EMPLOYER
from badgelink.assets.linkage.model.bits import PER_BIT
from badgelink.assets.linkage.model.comparing import Compared, Comparer
from badgelink.assets.linkage.model.em import Patterns, partners_given
from badgelink.assets.linkage.model.estimate import Observations, estimate
from badgelink.assets.linkage.model.models import COLLEAGUES, MODELS, MOVERS, UNPLACED, Model
from badgelink.assets.linkage.model.sampling import RANDOM_PAIRS, count_non_matches, pairs_sharing
from badgelink.assets.linkage.model.weights import Fit, prior_shift
from badgelink.assets.linkage.profile.groups import Groups

MOST_FITTED = 60_000  # pairs for each model
_FEWEST_STRANGERS = 4_000  # a small file cannot show how common a name is, so the prior there must not rest on its size
_MOST_PARTNERS = 0.5
_MOST_ROWS_WEIGHED = 5  # or one prolific person would set the weights for everyone


@dataclass
class Fitter:
    comparer: Comparer
    labelled: tuple[Compared, Array]  # pairs labelled the same, and their sampling weights
    m_from: str
    fits: dict[Model, Fit] = field(default_factory=dict)

    def fit_colleagues(
        self, groups: Groups, members: Array, left: Array, right: Array, repeated: Compared, repeat_sizes: Array
    ) -> None:
        """Fitted on single rows, weighted to stand for all pairs of rows: collapsing took the surest pairs away."""
        records, comparer = self.comparer.records, self.comparer
        sizes = np.minimum(groups.rows, _MOST_ROWS_WEIGHED)
        repeat_weights = np.minimum(repeat_sizes, _MOST_ROWS_WEIGHED)
        repeat_weights = repeat_weights * (repeat_weights - 1) / 2 / (repeat_sizes - 1)
        total = len(left) + len(repeated)
        drawn = evenly(total, MOST_FITTED)
        blocked, repeats = drawn[drawn < len(left)], drawn[drawn >= len(left)] - len(left)
        left, right = left[blocked], right[blocked]
        compared = Compared.join(
            [comparer.compare_rows(groups.leads[left], groups.leads[right]), repeated.take(repeats)]
        )
        weights = np.append(sizes[left] * sizes[right], repeat_weights[repeats]) * total / max(len(drawn), 1)

        staff, employers = records.employers.frequencies, groups.pools["employer"].first[members]
        rows = np.bincount(employers, sizes[members], len(staff.people))
        exposure = float((rows * (rows - 1) / 2 / np.maximum(staff.people, 1)).sum())
        leads = groups.leads[members]
        non_matches = count_non_matches(
            comparer,
            Groups.singly(records),
            COLLEAGUES,
            leads,
            employers,
            pairs_sharing(employers, leads, RANDOM_PAIRS),
        )
        # The prior is over everybody and the employer's weight narrows it, so that one u is among everybody too.
        colleagues = float((staff.share * staff.people).sum() / staff.total)
        by_level = [0, colleagues, EMPLOYER.levels[1].rate * colleagues, 0, 1 - colleagues]
        non_matches[comparer.layout.of(EMPLOYER.name)] = RANDOM_PAIRS * np.array(by_level)
        self._fit(COLLEAGUES, compared, weights, total, non_matches, staff.total, exposure)

    def fit_strangers(self, groups: Groups, members: Array, compared: Compared) -> None:
        crowd, has_employer = max(len(members), _FEWEST_STRANGERS), groups.pools["employer"].first[members] >= 0
        placed, unplaced, generator = members[has_employer], members[~has_employer], np.random.default_rng(0)
        partners = (groups.rows[placed] + 1).sum() / 2 + len(unplaced) / 2
        for model, sides, pairs in (
            (MOVERS, (placed, placed), len(placed) ** 2 / 2),
            (UNPLACED, (unplaced, members), len(unplaced) * partners),
        ):
            count = min(RANDOM_PAIRS, len(sides[0]) * len(sides[1]))
            random = generator.choice(sides[0], count), generator.choice(sides[1], count)
            non_matches = count_non_matches(self.comparer, groups, model, sides[0], np.zeros_like(sides[0]), random)
            in_class = np.flatnonzero(compared.model == MODELS.index(model))
            drawn = in_class[evenly(len(in_class), MOST_FITTED)]
            weights = np.full(len(drawn), len(in_class) / max(len(drawn), 1))
            self._fit(model, compared.take(drawn), weights, len(in_class), non_matches, crowd, pairs / crowd)
        # EM's prior is for any two stints. Merging discounts a pair for each rival that is found, so it needs the
        # prior of two stints that have none, which is higher for each of them by the partners that a stint usually has.
        partners = self.fits[MOVERS].partners
        self.fits[MOVERS] = replace(self.fits[MOVERS], partners=partners * (1 + min(partners, _MOST_PARTNERS)) ** 2)

    def _fit(
        self,
        model: Model,
        compared: Compared,
        weights: Array,
        pairs: int,
        non_matches: Array,
        crowd: int,
        exposure: float,
    ) -> None:
        layout, (labelled, label_weights) = self.comparer.layout, self.labelled
        shifts = (
            (compared.rarity.sum(axis=0) + compared.overlap) / PER_BIT + prior_shift(compared, None) - np.log2(crowd)
        )
        in_class = labelled.model == MODELS.index(model)
        label_weights = label_weights[in_class] * in_class.sum() / max(label_weights[in_class].sum(), 1e-9)
        seen = Observations(
            patterns=Patterns.count(compared.codes, shifts, weights),
            non_matches=non_matches,
            labelled_matches=layout.count(labelled.codes[:, in_class], label_weights),
            crowd=crowd,
            pairs=pairs,
            prior_of=partners_given(exposure, model.partners),
        )
        self.fits[model] = estimate(layout, model, seen, self.m_from)
