"""The city, which says little once the postcode agrees."""

from badgelink.assets.linkage.comparisons.comparison import Comparison, Level, differs, same
from badgelink.assets.linkage.comparisons.employer import WORKPLACES
from badgelink.assets.linkage.comparisons.plain import spelt

CITY = Comparison(
    name="city",
    field="city",
    column="city",
    levels=(same(0.7, 0.02), Level("a typo apart", 0.02, 0.001), differs(0.28)),
    judge=spelt("city"),
    needs=(WORKPLACES,),
    given=("postcode",),
)
