"""The attendee type. Each organiser means something else by it, so only the data can say what it is worth."""

from badgelink.assets.linkage.comparisons.comparison import Comparison, Level
from badgelink.assets.linkage.comparisons.employer import WORKPLACES
from badgelink.assets.linkage.comparisons.plain import exact

ATTENDEE_TYPE = Comparison(
    name="attendee_type",
    field="attendee type",
    column="attendee_type",
    levels=(Level("same", 0.5, 0.5), Level("different", 0.5, 0.5, agrees=False)),
    judge=exact("attendee_type"),
    needs=(WORKPLACES,),
    given=("title",),
    is_neutral=True,
)
