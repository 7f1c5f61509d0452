"""The comparisons in use. Their order is that of the output columns, and no judge depends on it."""

from collections.abc import Sequence

from badgelink.assets.linkage.comparisons.attendee_type import ATTENDEE_TYPE
from badgelink.assets.linkage.comparisons.badge import BADGE, BADGE_ALONE
from badgelink.assets.linkage.comparisons.city import CITY
from badgelink.assets.linkage.comparisons.comparison import Comparison
from badgelink.assets.linkage.comparisons.country import COUNTRY
from badgelink.assets.linkage.comparisons.email import WEBMAIL, WORK_EMAIL
from badgelink.assets.linkage.comparisons.employer import EMPLOYER
from badgelink.assets.linkage.comparisons.extras import for_extra
from badgelink.assets.linkage.comparisons.middle import MIDDLE
from badgelink.assets.linkage.comparisons.name import GIVEN, SURNAME
from badgelink.assets.linkage.comparisons.phone import PHONE
from badgelink.assets.linkage.comparisons.postcode import POSTCODE
from badgelink.assets.linkage.comparisons.shows import SHOWS
from badgelink.assets.linkage.comparisons.timing import TIMING
from badgelink.assets.linkage.comparisons.title import TITLE
from badgelink.assets.linkage.profile.records import Extra

_DETAILS = (EMPLOYER, GIVEN, SURNAME, MIDDLE, WORK_EMAIL, WEBMAIL, PHONE, TITLE, POSTCODE, CITY, COUNTRY)
BUILT_IN = (*_DETAILS, ATTENDEE_TYPE, TIMING, SHOWS)
FOR_SCANS = (*_DETAILS, BADGE, BADGE_ALONE)  # a scan has no history of its own, and has a badge


def for_extras(extras: Sequence[Extra]) -> tuple[Comparison, ...]:
    return tuple(for_extra(extra) for extra in extras)
