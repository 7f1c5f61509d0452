"""The employer, which company name and email domain give together. It also says which pairs are colleagues."""

from dataclasses import dataclass

import numpy as np

from badgelink.assets.linkage.arrays.codes import MISSING, Array
from badgelink.assets.linkage.comparisons.comparison import Comparison, Groundwork, Level, differs, same
from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict
from badgelink.assets.linkage.profile.employers import DIFFERENT, SAME, VARIANT_RATE
from badgelink.assets.linkage.profile.records import Records


@dataclass(frozen=True)
class Workplaces:
    """Where each pair works together."""

    records: Records
    verdict: Verdict
    employers: Array  # MISSING for strangers

    @property
    def are_colleagues(self) -> Array:
        return self.employers >= 0

    def staff(self, which: Array) -> Array:
        """The head count of these pairs' employer; infinite for strangers."""
        employers, staff = self.employers[which], np.full(len(which), np.inf, dtype=np.float32)
        staff[employers >= 0] = np.maximum(self.records.employers.frequencies.people[employers[employers >= 0]], 1)
        return staff

    def frequency(self, column: str, pair: Array, value: Array, agree: Array) -> Array:
        """How common each value is for its pair. Among colleagues, it is as common as it is at their employer."""
        shares = self.records.frequencies[column].share[value]
        if column in self.records.local:
            local = np.flatnonzero(agree & (self.employers[pair] >= 0))
            among_colleagues = self.records.local[column].share(self.employers[pair[local]], value[local])
            shares[local] = np.maximum(among_colleagues, shares[local])
        return shares


def _workplaces(pairs: Pairs) -> Workplaces:
    known = pairs.records.employers
    pair, a, b = pairs.values("employer")
    verdict = pairs.strongest(pair, np.where(a == b, SAME, DIFFERENT), known.frequencies.share[a])
    employers = np.full(len(pairs), MISSING, dtype=np.int32)
    employers[pair[a == b]] = a[a == b]

    apart = np.flatnonzero(verdict.levels == DIFFERENT)
    pair, a, b = pairs.groups.pools["company"].cross(pairs.left[apart], pairs.right[apart])
    by_name = pairs.strongest(apart[pair], *known.judge(a, b))
    return Workplaces(pairs.records, by_name.where(by_name.levels > 0, verdict), employers)


WORKPLACES = Groundwork("workplaces", _workplaces)
EMPLOYER = Comparison(
    name="employer",
    field="employer",
    column="employer",
    levels=(
        same(0.8, 0.005),
        Level("variant of the name", 0.08, 0.0005, rate=VARIANT_RATE),
        Level("names share a rare word", 0.02, 0.002, rate=1, agrees=False),
        differs(0.1),
    ),
    judge=lambda _, workplaces: workplaces.verdict,
    needs=(WORKPLACES,),
)
