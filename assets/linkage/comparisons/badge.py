"""The badge number or registration id on a scan. Either means something only within its edition.

A number is strong evidence and no key, since desks reuse numbers and people lend badges. The name on the scan shows
when that has happened. Where the scan has no name, BADGE_ALONE weighs how often it happens to those that have one.
"""

import numpy as np

from badgelink.assets.linkage.comparisons.comparison import Comparison, Level, differs, same
from badgelink.assets.linkage.comparisons.employer import WORKPLACES, Workplaces
from badgelink.assets.linkage.comparisons.name import GIVEN, SURNAME
from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict
from badgelink.assets.linkage.profile.names import DIFFERENT

NUMBERS = ("badge", "registration_id")


def _judge(pairs: Pairs, workplaces: Workplaces, given: Verdict, surname: Verdict) -> Verdict:
    by_badge, by_id = (_by_number(column, pairs, workplaces, given, surname) for column in NUMBERS)
    return by_id.where((by_id.levels == 1) | (by_badge.levels == 0), by_badge)


def _by_number(column: str, pairs: Pairs, workplaces: Workplaces, given: Verdict, surname: Verdict) -> Verdict:
    pair, a, b = pairs.values(column)
    badges = pairs.records.badges
    # Under another first name the badge was lent or its number reused, and it says nothing of who wore it.
    here = (badges.editions[a] == badges.editions[b]) & (given.levels[pair] != DIFFERENT)
    pair, a, b = pair[here], a[here], b[here]
    may_be_lent = surname.levels[pair] == DIFFERENT
    frequency = np.maximum(badges.shares[a], may_be_lent / workplaces.staff(pair))
    return pairs.strongest(pair, 1 + (a != b), frequency)


def _judge_alone(pairs: Pairs, badge: Verdict) -> Verdict:
    scans = pairs.groups.leads[pairs.left]
    pair = np.flatnonzero((badge.levels == 1) & ~pairs.records.is_named[scans])
    return pairs.strongest(pair, np.ones(len(pair), dtype=np.int8))


BADGE = Comparison(
    name="badge",
    field="badge",
    column="badge",
    levels=(same(0.9, 0.001), differs(0.1)),
    judge=_judge,
    needs=(WORKPLACES, GIVEN, SURNAME),
)
BADGE_ALONE = Comparison(
    name="badge_alone",
    field="badge without a name",
    levels=(Level("as sure as numbers are on other scans", m=1, u=1),),  # EM cannot weigh it, so `scans.py` does
    judge=_judge_alone,
    needs=(BADGE,),
)
