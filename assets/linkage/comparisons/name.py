"""The first name and the surname. They are judged together, as the two may have changed places."""

import numpy as np

from badgelink.assets.linkage.comparisons.comparison import Comparison, Groundwork, Level, differs, same
from badgelink.assets.linkage.comparisons.employer import WORKPLACES, Workplaces
from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict
from badgelink.assets.linkage.profile.names import DIFFERENT, INITIAL, VARIANT, VARIANT_RATE

_RELATIVES = 0.2  # how many colleagues a person is taken to have who share their surname


def _both_parts(pairs: Pairs, workplaces: Workplaces) -> tuple[Verdict, Verdict]:
    given, surname = _part(pairs, "given"), _part(pairs, "surname")
    _allow_swaps(pairs, given, surname)
    # Relatives work together, so among colleagues with different first names no surname is rare.
    related = np.flatnonzero((given.levels >= INITIAL) & workplaces.are_colleagues)
    surname.frequencies[related] = np.maximum(surname.frequencies[related], _RELATIVES / workplaces.staff(related))
    return given, surname


def _part(pairs: Pairs, part: str) -> Verdict:
    names = pairs.records.names[part]
    pair, a, b = pairs.values(part)
    level, frequency, _ = names.judge(a, b)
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
        for verdict, (_, frequency, _) in (by_given, as_given), (by_surname, as_surname):
            earlier = np.where(verdict.levels[swapped] == VARIANT, verdict.frequencies[swapped], 0)
            verdict.levels[swapped], verdict.frequencies[swapped] = VARIANT, np.clip(frequency[fits], earlier, 1)


def _levels(variant: str) -> tuple[Level, ...]:
    close = Level(variant, 0.07, 0.0005, rate=VARIANT_RATE)
    return same(0.9, 0.005), close, Level("same initial", 0.02, 0.002), differs(0.01)


_BOTH_PARTS = Groundwork("both parts of the name", _both_parts, needs=(WORKPLACES,))
GIVEN = Comparison(
    name="given",
    field="first name",
    column="given",
    levels=_levels("nickname, typo or swapped"),
    judge=lambda _, parts: parts[0],
    needs=(_BOTH_PARTS,),
)
SURNAME = Comparison(
    name="surname",
    field="surname",
    column="surname",
    levels=_levels("typo, double name or swapped"),
    judge=lambda _, parts: parts[1],
    needs=(_BOTH_PARTS,),
)
