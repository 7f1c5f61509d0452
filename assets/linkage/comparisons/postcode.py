"""The postcode."""

from badgelink.assets.linkage.comparisons.comparison import Comparison, Level, differs, same
from badgelink.assets.linkage.comparisons.employer import WORKPLACES
from badgelink.assets.linkage.comparisons.plain import spelt

POSTCODE = Comparison(
    name="postcode",
    field="postcode",
    column="postcode",
    levels=(same(0.6, 0.001), Level("nearby or a typo apart", 0.1, 0.005), differs(0.3)),
    judge=spelt("postcode", by_district=True),
    needs=(WORKPLACES,),
)
