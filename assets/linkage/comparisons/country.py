"""The country, which says little once the city or the postcode agrees."""

from badgelink.assets.linkage.comparisons.comparison import Comparison, differs, same
from badgelink.assets.linkage.comparisons.employer import WORKPLACES
from badgelink.assets.linkage.comparisons.plain import exact

COUNTRY = Comparison(
    name="country",
    field="country",
    column="country",
    levels=(same(0.95, 0.3), differs(0.05)),
    judge=exact("country"),
    needs=(WORKPLACES,),
    given=("city", "postcode"),
)
