"""The badge number on a scan. It means something only within its edition, so a person's other badges are left out."""

import numpy as np

from badgelink.assets.linkage.comparisons.comparison import Comparison, differs, same
from badgelink.assets.linkage.comparisons.employer import WORKPLACES, Workplaces
from badgelink.assets.linkage.comparisons.name import GIVEN, SURNAME
from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict
from badgelink.assets.linkage.profile.names import DIFFERENT


def _judge(pairs: Pairs, workplaces: Workplaces, given: Verdict, surname: Verdict) -> Verdict:
    pair, a, b = pairs.values("badge")
    badges = pairs.records.badges
    # Under another first name the badge was lent or its number reused, and it says nothing of who wore it.
    here = (badges.editions[a] == badges.editions[b]) & (given.levels[pair] != DIFFERENT)
    pair, a, b = pair[here], a[here], b[here]
    may_be_lent = surname.levels[pair] == DIFFERENT
    frequency = np.maximum(badges.shares[a], may_be_lent / workplaces.staff(pair))
    return pairs.strongest(pair, 1 + (a != b), frequency)


BADGE = Comparison(
    name="badge",
    field="badge",
    column="badge",
    levels=(same(0.9, 0.001), differs(0.1)),
    judge=_judge,
    needs=(WORKPLACES, GIVEN, SURNAME),
)
