"""The fields that a portfolio names under [extra], each compared according to its kind."""

from badgelink.assets.linkage.comparisons.comparison import Comparison, Level, differs, same
from badgelink.assets.linkage.comparisons.employer import WORKPLACES
from badgelink.assets.linkage.comparisons.plain import exact, spelt
from badgelink.assets.linkage.profile.records import Extra

_STARTING_M = {"identifier": 0.9, "date": 0.85, "text": 0.7}  # free text is the likeliest to be worded afresh


def for_extra(extra: Extra) -> Comparison:
    column, needs = extra.column, (WORKPLACES,)
    if extra.kind == "category":
        return Comparison(column, extra.heading, (same(0.85, 0.3), differs(0.15)), exact(column), column, needs)
    m = _STARTING_M[extra.kind]
    levels = (same(m, 0.001), Level("a typo apart", 0.05, 0.002), differs(0.95 - m))
    return Comparison(column, extra.heading, levels, spelt(column), column, needs)
