"""First and last names typed into each other's box. The portfolio itself says which way round a name usually goes."""

import numpy as np

from badgelink.assets.linkage.arrays.codes import MISSING, Array, at, best_of, combine, distinct, find, firsts, pack

_SURE_BITS = 5.0  # about one row in thirty is swapped, so the other way round must be that much likelier
_SURE_BITS_ALONE = 1.5  # for a row with one word, which is about as likely to be in either box


def in_order(
    given: Array, surname: Array, email: Array, registrations: int, as_given: Array, as_surname: Array
) -> tuple[Array, Array]:
    """The two columns with swapped rows turned round. Rows after the first `registrations` are scans.

    Both columns hold codes of one vocabulary, and `as_given` and `as_surname` count the whole names that use each so.
    """
    as_given, as_surname = as_given + 0.5, as_surname + 0.5
    leaning = np.log2(as_given / as_surname)
    as_typed = at(leaning, given, 0) - at(leaning, surname, 0)
    # A row is no witness for itself, or a one-off typo would always seem to be in the right box.
    by_others = at(np.log2(np.maximum(as_given - 1, 0.5) / as_surname), given, 0)
    by_others += at(np.log2(np.maximum(as_surname - 1, 0.5) / as_given), surname, 0)
    whole = (given >= 0) & (surname >= 0)
    swapped = np.where(whole, (by_others < -_SURE_BITS) & (as_typed < 0), as_typed < -_SURE_BITS_ALONE)

    # A name that is found both ways round is always given the likelier way.
    doubtful = np.flatnonzero(whole & ~swapped & ((as_typed < 0) | ((as_typed == 0) & (given > surname))))
    others = np.flatnonzero(whole & np.isin(given, surname[doubtful], kind="table"))
    others = others[(others < registrations) & np.isin(surname[others], given[doubtful], kind="table")]
    names = distinct(pack(given[others], surname[others]))
    swapped[doubtful] = find(names, pack(surname[doubtful], given[doubtful])) >= 0
    given, surname = _turned(given, surname, swapped)
    given, surname = _turned(given, surname, _is_registered_reversed(given, surname, registrations))
    return _turned(given, surname, _crosses_usual_name(given, surname, email, registrations))


def either_order(given: Array, surname: Array) -> Array:
    """A code for each name that is the same whichever way round it was typed."""
    return combine(np.minimum(given, surname), np.maximum(given, surname))


def _is_registered_reversed(given: Array, surname: Array, registrations: int) -> Array:
    """Scans follow the registrations: a scan's name that is registered the other way round is turned."""
    result, scans = np.zeros(len(given), dtype=bool), slice(registrations, None)
    rows = np.flatnonzero(np.isin(given[:registrations], surname[scans], kind="table") & (surname[:registrations] >= 0))
    names = distinct(pack(given[rows], surname[rows]), nearly_sorted=True)
    result[scans] = (find(names, pack(surname[scans], given[scans])) >= 0) & (given[scans] >= 0) & (surname[scans] >= 0)
    return result


def _crosses_usual_name(given: Array, surname: Array, contact: Array, registrations: int) -> Array:
    """Rows that have one part of their name where their address's usual user has the other part."""
    rows = np.flatnonzero((contact >= 0) & (given >= 0) & (surname >= 0))
    rows = rows[rows < registrations]
    uses = combine(contact[rows], given[rows], surname[rows])
    users = rows[firsts(uses)]
    best = best_of(contact[users], np.bincount(uses), int(contact.max(initial=0)) + 1)
    usual = at(at(users, best), contact)
    usual_given, usual_surname = at(given, usual, MISSING - 1), at(surname, usual, MISSING - 1)
    is_crossed = (given == usual_surname) | (surname == usual_given)
    return is_crossed & (given != usual_given) & (surname != usual_surname)


def _turned(given: Array, surname: Array, swapped: Array) -> tuple[Array, Array]:
    return np.where(swapped, surname, given), np.where(swapped, given, surname)
