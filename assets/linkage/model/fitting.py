"""Chooses the pairs that each class's weights are estimated from, and hands them to `estimate`.

m comes from a sample of the class's candidate pairs, and u from pairs of the same class drawn at random, which are
nearly all two people. The prior is *partners / crowd*: how many true matches a group has in the class, over the
number of people that it could have been paired with.
"""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage.arrays.codes import Array, evenly
from badgelink.assets.linkage.comparisons.comparison import verdicts_on
from badgelink.assets.linkage.comparisons.employer import EMPLOYER
from badgelink.assets.linkage.comparisons.pairs import Pairs
from badgelink.assets.linkage.model.comparing import Compared, Comparer
from badgelink.assets.linkage.model.em import Patterns, partners_given
from badgelink.assets.linkage.model.estimate import Observations, estimate
from badgelink.assets.linkage.model.models import COLLEAGUES, MODELS, MOVERS, UNPLACED, Model, model_of
from badgelink.assets.linkage.model.sampling import NAME_PARTS, RANDOM_PAIRS, count_non_matches, pairs_sharing
from badgelink.assets.linkage.model.weights import Fit, fixed_bits
from badgelink.assets.linkage.profile.frequencies import FEWEST_STRANGERS
from badgelink.assets.linkage.profile.groups import Groups

_MOST_FITTED = 60_000  # pairs for each class: a level that one match in a thousand lands on still shows up
_MOST_PARTNERS = 0.5  # in the correction for rivals, which holds only while most stints have no partner
_MOST_ROWS_WEIGHED = 5  # of one group, or one prolific person would set the weights for everyone


@dataclass(frozen=True)
class Fitter:
    comparer: Comparer
    labels: pa.Table  # left_key, right_key, is_same, and the weight of each in its sample
    m_from: str

    def fit_colleagues(
        self, groups: Groups, members: Array, left: Array, right: Array, repeats: Array, repeated_groups: Array
    ) -> dict[Model, Fit]:
        """The weights for two rows at one employer, from the candidates `left` and `right` among the `members`.

        Collapsing repeats took the surest matches out of the candidates. So the rows in `repeats` are put back, each
        beside its group's lead row, and every pair is weighted by the pairs of single rows that it stands for.
        """
        records, comparer = self.comparer.records, self.comparer
        sizes = np.minimum(groups.rows, _MOST_ROWS_WEIGHED)
        within = sizes[repeated_groups] * (sizes[repeated_groups] - 1) / 2 / (groups.rows[repeated_groups] - 1)
        weights = np.append(sizes[left] * sizes[right], within)
        left, right = groups.leads[np.append(left, repeated_groups)], np.append(groups.leads[right], repeats)
        drawn = evenly(len(left), _MOST_FITTED)
        compared = comparer.compare_rows(left[drawn], right[drawn])
        weights = weights[drawn] * len(left) / max(len(drawn), 1)

        staff, employers = records.employers.frequencies, groups.pools["employer"].first[members]
        rows = np.bincount(employers, sizes[members], len(staff.people))
        exposure = float((rows * (rows - 1) / 2 / np.maximum(staff.people, 1)).sum())
        leads = groups.leads[members]
        random = pairs_sharing(employers, leads, RANDOM_PAIRS)
        non_matches = count_non_matches(comparer, Groups.singly(records), COLLEAGUES, leads, employers, random)
        # The crowd here is everybody, and the employer's own bits narrow it to the staff. So that one comparison's u
        # is how often any two people are colleagues, and not what the random colleagues above show.
        colleagues = float((staff.share * staff.people).sum() / staff.total)
        by_level = [0, colleagues, EMPLOYER.levels[1].rate * colleagues, 0, 1 - colleagues]
        non_matches[comparer.layout.of(EMPLOYER.name)] = RANDOM_PAIRS * np.array(by_level)
        return {COLLEAGUES: self._fit(COLLEAGUES, compared, weights, len(left), non_matches, staff.total, exposure)}

    def fit_strangers(
        self, groups: Groups, members: Array, left: Array, right: Array, among_colleagues: Array
    ) -> dict[Model, Fit]:
        """The weights for two stints at different employers, and for two of which one has no employer.

        A change of job makes nobody a worse typist, so the matches `among_colleagues` count towards m for the name.
        Left to itself, EM would take a crowd of near namesakes for people who misspell their names when they move.
        """
        typing = among_colleagues * self.comparer.layout.of(*NAME_PARTS)
        comparer, generator, fits = self.comparer, np.random.default_rng(0), {}
        classes = model_of(verdicts_on(Pairs(comparer.records, groups, left, right))(EMPLOYER).levels)
        crowd, has_employer = max(len(members), FEWEST_STRANGERS), groups.pools["employer"].first[members] >= 0
        placed, unplaced = members[has_employer], members[~has_employer]
        takers = (groups.rows[placed] + 1).sum() / 2 + len(unplaced) / 2  # a larger stint is a likelier partner
        for model, sides, pairs in (
            (MOVERS, (placed, placed), len(placed) ** 2 / 2),
            (UNPLACED, (unplaced, members), len(unplaced) * takers),
        ):
            count = min(RANDOM_PAIRS, len(sides[0]) * len(sides[1]))
            random = generator.choice(sides[0], count), generator.choice(sides[1], count)
            non_matches = count_non_matches(comparer, groups, model, sides[0], np.zeros_like(sides[0]), random)
            in_class = np.flatnonzero(classes == MODELS.index(model))
            drawn = in_class[evenly(len(in_class), _MOST_FITTED)]
            compared = comparer.compare(groups, left[drawn], right[drawn])
            weights = np.full(len(drawn), len(in_class) / max(len(drawn), 1))
            fits[model] = self._fit(model, compared, weights, len(in_class), non_matches, crowd, pairs / crowd, typing)
        # EM's prior is for any two stints. Merging discounts a pair for each rival that is found, so it needs the
        # prior of two stints that have none, which is higher for each of them by the partners that a stint usually has.
        partners = fits[MOVERS].partners
        fits[MOVERS] = replace(fits[MOVERS], partners=partners * (1 + min(partners, _MOST_PARTNERS)) ** 2)
        return fits

    def _fit(
        self,
        model: Model,
        compared: Compared,
        weights: Array,
        pairs: int,
        non_matches: Array,
        crowd: int,
        exposure: float,
        matches_elsewhere: Array | None = None,
    ) -> Fit:
        """`compared` is a weighted sample of the class's `pairs` candidates.

        `exposure` is the number of matches that there would be among them if every group had one partner.
        """
        seen = Observations(
            patterns=Patterns.count(compared.codes, fixed_bits(compared) - np.log2(crowd), weights),
            non_matches=non_matches,
            labelled_matches=self._labelled_matches(model),
            crowd=crowd,
            pairs=pairs,
            prior_of=partners_given(exposure, model.partners),
            matches_elsewhere=matches_elsewhere,
        )
        return estimate(self.comparer.layout, model, seen, self.m_from)

    def _labelled_matches(self, model: Model) -> Array:
        """How many of the class's pairs that are labelled the same land on each level."""
        left, right = self.comparer.records.find(self.labels["left_key"], self.labels["right_key"])
        is_match = (left >= 0) & (right >= 0) & self.labels["is_same"].to_numpy().astype(bool)
        labelled = self.comparer.compare_rows(left[is_match], right[is_match])
        in_class = labelled.model == MODELS.index(model)
        weights = self.labels["weight"].to_numpy()[is_match][in_class]
        return self.comparer.layout.count(
            labelled.codes[:, in_class], weights * len(weights) / max(weights.sum(), 1e-9)
        )
