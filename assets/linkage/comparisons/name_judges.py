"""How the first name and the surname are compared. Each needs the other, as the two may have changed places."""

import numpy as np

from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict
from badgelink.assets.linkage.profile.names import DIFFERENT, INITIAL, VARIANT

_RELATIVES = 0.2  # how many colleagues a person is taken to have who share their surname


def given(pairs: Pairs) -> Verdict:
    verdicts = _part(pairs, "given"), _part(pairs, "surname")
    _allow_swaps(pairs, *verdicts)
    pairs.ahead["surname"] = verdicts[1]
    return verdicts[0]


def surname(pairs: Pairs) -> Verdict:
    verdict = pairs.ahead.pop("surname")
    # Relatives work together, so among colleagues with different first names no surname is rare.
    related = np.flatnonzero((pairs.levels["given"] >= INITIAL) & (pairs.workplace >= 0))
    verdict.frequencies[related] = np.maximum(verdict.frequencies[related], _RELATIVES / pairs.staff(related))
    return verdict


def _part(pairs: Pairs, part: str) -> Verdict:
    names = pairs.records.names[part]
    pair, a, b = pairs.values(part)
    level, frequency = names.judge(a, b)
    verdict = pairs.strongest(pair, level, frequency, DIFFERENT)
    # A "J." on either side must not hide that one is John and the other Jane.
    unlike, is_initial = np.flatnonzero(level == DIFFERENT), names.spellings.is_initial
    clashing = pair[unlike[~is_initial[a[unlike]] & ~is_initial[b[unlike]]]]
    clashing = clashing[verdict.levels[clashing] == INITIAL]
    verdict.levels[clashing], verdict.tries[clashing] = DIFFERENT, 1
    return verdict


def _allow_swaps(pairs: Pairs, by_given: Verdict, by_surname: Verdict) -> None:
    """Most swapped rows were turned round beforehand. This catches those that also have a typo."""
    names, initials = pairs.records.names, pairs.records.names["given"].spellings.texts.initials
    givens, surnames = (pairs.groups.pools[part].first for part in ("given", "surname"))
    unlike = np.flatnonzero((by_given.levels == DIFFERENT) & (by_surname.levels == DIFFERENT))
    left, right = pairs.left[unlike], pairs.right[unlike]
    maybe = initials[givens[left]] == initials[surnames[right]]
    maybe &= initials[surnames[left]] == initials[givens[right]]
    # Either side may be the one that is the right way round, and the commoner reading counts.
    for one, other in (left[maybe], right[maybe]), (right[maybe], left[maybe]):
        as_given = names["given"].judge(givens[one], surnames[other])
        as_surname = names["surname"].judge(surnames[one], givens[other])
        fits = np.maximum(as_given[0], as_surname[0]) <= VARIANT
        swapped = unlike[maybe][fits]
        for verdict, (_, frequency) in (by_given, as_given), (by_surname, as_surname):
            earlier = np.where(verdict.levels[swapped] == VARIANT, verdict.frequencies[swapped], 0)
            verdict.levels[swapped], verdict.frequencies[swapped] = VARIANT, np.clip(frequency[fits], earlier, 1)
