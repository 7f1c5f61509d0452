"""The middle initial."""

from badgelink.assets.linkage.comparisons.comparison import Comparison, differs, same
from badgelink.assets.linkage.comparisons.employer import WORKPLACES
from badgelink.assets.linkage.comparisons.plain import exact

MIDDLE = Comparison(
    name="middle",
    field="middle initial",
    column="middle",
    levels=(same(0.95, 0.07), differs(0.05)),
    judge=exact("middle"),
    needs=(WORKPLACES,),
)
