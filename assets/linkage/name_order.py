"""First and last names typed into each other's box. The portfolio itself says which way round a name usually goes."""

import numpy as np

from badgelink.assets.linkage.arrays import Array, at, combine, distinct, find, pack
from badgelink.assets.linkage.frequencies import Frequencies

_SURE_BITS, _LIKELY_BITS = 4.5, 1.5


def is_swapped(given: Array, surname: Array, employers: Array, stand_ins: Array, size: int) -> Array:
    """Which rows to turn round. Both columns hold codes of one vocabulary of `size` texts."""
    as_given, as_surname = (Frequencies.count(stand_ins, codes, size).people + 0.5 for codes in (given, surname))
    leaning = np.log2(as_given / as_surname)
    as_typed = at(leaning, given, 0) - at(leaning, surname, 0)
    swapped = as_typed < np.where((given < 0) | (surname < 0), -_LIKELY_BITS, -_SURE_BITS)

    # A name that reads well either way is turned only to agree with another row: any row if it is the likelier
    # way, and otherwise a colleague's.
    whole = (given >= 0) & (surname >= 0)
    doubtful = np.flatnonzero(whole & ~swapped & ((as_typed < 0) | ((as_typed == 0) & (given > surname))))
    names = distinct(pack(given[whole], surname[whole]))
    reverse = find(names, pack(surname[doubtful], given[doubtful]))
    doubtful, reverse = doubtful[reverse >= 0], reverse[reverse >= 0]
    others = np.flatnonzero(whole & np.isin(given, surname[doubtful]) & np.isin(surname, given[doubtful]))
    workplaces = distinct(pack(find(names, pack(given[others], surname[others])), employers[others] + 1))
    beside = find(workplaces, pack(reverse, employers[doubtful] + 1)) >= 0
    swapped[doubtful] = beside | (as_typed[doubtful] < -_LIKELY_BITS)
    return swapped


def either_order(given: Array, surname: Array) -> Array:
    """A code for each name that is the same whichever way round it was typed."""
    return combine(np.minimum(given, surname), np.maximum(given, surname))
