"""A person's own phone number."""

import numpy as np

from badgelink.assets.linkage.comparisons.comparison import Comparison, Level, differs, same
from badgelink.assets.linkage.comparisons.email import one_in_all
from badgelink.assets.linkage.comparisons.employer import WORKPLACES, Workplaces
from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict
from badgelink.assets.linkage.comparisons.plain import DIFFERENT, SAME, TYPO

_SWITCHBOARDS = 0.02  # how many colleagues a person is taken to have who share their seemingly personal number


def _judge(pairs: Pairs, workplaces: Workplaces) -> Verdict:
    pair, a, b = pairs.values("phone")
    level = np.where(a == b, SAME, DIFFERENT)
    unequal = np.flatnonzero(a != b)
    level[unequal[pairs.records.texts["phone"].distance(a[unequal], b[unequal], 1) == 1]] = TYPO
    # Among colleagues, a number that only these two have used may still be the switchboard.
    frequency = np.maximum(one_in_all(pairs.records), _SWITCHBOARDS / workplaces.staff(pair))
    return pairs.strongest(pair, level, frequency, DIFFERENT)


PHONE = Comparison(
    name="phone",
    field="phone",
    column="phone",
    levels=(same(0.6, 1e-5), Level("a typo apart", 0.02, 1e-4), differs(0.38)),
    judge=_judge,
    needs=(WORKPLACES,),
)
