"""The discount for a name that is commoner than its parts suggest. It is a term of its own, and never above zero."""

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, at
from badgelink.assets.linkage.comparisons.comparison import Groundwork
from badgelink.assets.linkage.comparisons.country import COUNTRY
from badgelink.assets.linkage.comparisons.employer import WORKPLACES, Workplaces
from badgelink.assets.linkage.comparisons.name import GIVEN, SURNAME
from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict
from badgelink.assets.linkage.comparisons.plain import SAME
from badgelink.assets.linkage.profile import names
from badgelink.assets.linkage.profile.frequencies import FEWEST_STRANGERS


def _bits(pairs: Pairs, workplaces: Workplaces, given: Verdict, surname: Verdict, country: Verdict) -> Array:
    overlap = pairs.records.overlap
    by_given, by_surname = (np.isin(part.levels, (names.SAME, names.VARIANT)) for part in (given, surname))
    in_one_country = (country.levels == SAME) | workplaces.are_colleagues
    total = np.zeros(len(pairs), dtype=np.float32)
    for rows in pairs.groups.leads[pairs.left], pairs.groups.leads[pairs.right]:
        bits = by_given * overlap.given_in_country[rows] + by_surname * overlap.surname_in_country[rows]
        bits += (by_given & by_surname) * overlap.whole_in_country[rows]
        total = np.minimum(total, np.where(in_one_country, bits, bits + overlap.country[rows]))

    # A portfolio cannot show that its one Marco Rossi has a common name. So where two private addresses speak for two
    # people, an ordinary name is taken to have a namesake, in its own country, and something else must decide.
    doubtful = np.flatnonzero(by_given & by_surname & ~workplaces.are_colleagues)
    doubtful = doubtful[_are_ordinary_with_two_addresses(pairs.take(doubtful))]
    crowd = max(pairs.records.names["surname"].frequencies.total, FEWEST_STRANGERS)
    frequency = given.frequencies[doubtful] * surname.frequencies[doubtful]
    frequency *= np.where(country.levels[doubtful] == SAME, country.frequencies[doubtful], 1)
    total[doubtful] = np.minimum(total[doubtful], np.log2(frequency * crowd))
    return total


def _are_ordinary_with_two_addresses(pairs: Pairs) -> Array:
    pools, sides = pairs.groups.pools, pairs.sides
    result = (pools["any_webmail"].first[sides] >= 0).all(axis=0) & ~pairs.share("any_webmail")
    for part, known in pairs.records.names.items():
        result &= at(known.is_ordinary, pools[part].first[sides], False).any(axis=0)
    return result


WHOLE_NAME = Groundwork("whole name", _bits, needs=(WORKPLACES, GIVEN, SURNAME, COUNTRY))
