"""The first name and the surname. They are judged together, as the two may have changed places.

`profile/names.py` says what two spellings are worth by themselves. Here the rest of the two rows is heard too.
"""

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.arrays.vocabulary import contains
from badgelink.assets.linkage.comparisons.comparison import Comparison, Groundwork, Level, differs, same
from badgelink.assets.linkage.comparisons.employer import WORKPLACES, Workplaces
from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict
from badgelink.assets.linkage.profile.names import DIFFERENT, INITIAL, SAME, VARIANT, VARIANT_RATE

_RELATIVES = 0.2  # how many of a person's colleagues, or neighbours, are taken to share their surname
_NAMED_ALIKE = 0.25  # of those relatives, how many share the first name of somebody who writes Sr or Jr


def _both_parts(pairs: Pairs, workplaces: Workplaces) -> tuple[Verdict, Verdict]:
    # The profile has checked that the registrations which own an address are not clearly two people's.
    is_one_owner = pairs.share("own_email") & pairs.are_registrations
    given, surname = _part(pairs, "given", is_one_owner), _part(pairs, "surname", is_one_owner)
    _allow_swaps(pairs, given, surname)
    _allow_stated_nicknames(pairs, given)
    _allow_middle_surnames(pairs, given, surname)
    lacks_given = pairs.groups.pools["given"].first[pairs.sides] < 0
    alone = np.flatnonzero(lacks_given.all(axis=0) & (surname.levels == SAME))
    which, word = pairs.groups.pools["surname"].shared(pairs.left[alone], pairs.right[alone])
    surname.frequencies[alone[which]] = pairs.records.names["surname"].alone(word)
    _allow_for_relatives(pairs, workplaces, given, surname)
    return given, surname


def _part(pairs: Pairs, part: str, is_one_owner: Array) -> Verdict:
    names = pairs.records.names[part]
    pair, a, b = pairs.values(part)
    level, frequency, is_slip = names.judge(a, b)
    # Nobody mistypes their name in their address too.
    slips = np.flatnonzero(is_slip & ~is_one_owner[pair])
    words = names.spellings.differing_parts(a[slips], b[slips])
    left, right = (
        np.array([_in_mailbox(pairs, side[pair[slips]], word) for word in words]) for side in (pairs.left, pairs.right)
    )
    level[slips[left[0] & right[1] & ~(left[1] & right[0])]] = DIFFERENT
    if part == "given":
        # Two real names at one edition are a pair of relatives more often than one person's second try.
        close = np.flatnonzero((level == VARIANT) & pairs.are_registrations[pair] & ~is_one_owner[pair])
        close = close[names.are_lookalikes(a[close], b[close])]
        level[close[pairs.take(pair[close]).share("edition")]] = DIFFERENT
    verdict = pairs.strongest(pair, level, frequency, DIFFERENT)
    # A "J." on either side must not hide that one is John and the other Jane.
    unlike, is_initial = np.flatnonzero(level == DIFFERENT), names.spellings.is_initial
    clashing = pair[unlike[~is_initial[a[unlike]] & ~is_initial[b[unlike]]]]
    clashing = clashing[verdict.levels[clashing] == INITIAL]
    verdict.levels[clashing], verdict.tries[clashing] = DIFFERENT, 1
    return verdict


def _in_mailbox(pairs: Pairs, groups: Array, names: Array) -> Array:
    """Whether one of each group's own addresses spells out this name."""
    records = pairs.records
    which, emails = pairs.groups.pools["own_email"].gather(groups)
    mailboxes = records.texts["mailbox"].of(records.mailbox_of_email[emails])
    is_in = contains(mailboxes, records.names["given"].spellings.texts.of(names[which]))
    return np.bincount(which[is_in], minlength=len(groups)) > 0


def _allow_stated_nicknames(pairs: Pairs, given: Verdict) -> None:
    """Wei (David) Zhang may be David Zhang. That says nothing of any other Wei."""
    unlike, pools = np.flatnonzero(given.levels > VARIANT), pairs.groups.pools
    for one, other in (pairs.left, pairs.right), (pairs.right, pairs.left):
        which, nicknames = pools["nickname"].gather(one[unlike])
        entry, names = pools["given"].gather(other[unlike[which]])
        fits = names == nicknames[entry]
        found = unlike[which[entry[fits]]]
        given.levels[found], given.frequencies[found] = (
            VARIANT,
            pairs.records.names["given"].frequencies.share[names[fits]],
        )


def _allow_middle_surnames(pairs: Pairs, given: Verdict, surname: Verdict) -> None:
    """Ana Quiroga Belmar, cut before her last word, is a variant of Ana Quiroga."""
    unlike, pools = np.flatnonzero((given.levels == VARIANT) & (surname.levels == DIFFERENT)), pairs.groups.pools
    for one, other in (pairs.left, pairs.right), (pairs.right, pairs.left):
        which, givens = pools["given"].gather(one[unlike])
        entry, middles = pairs.records.middle_surnames.gather(givens)
        some, surnames = pools["surname"].gather(other[unlike[which[entry]]])
        fits = surnames == middles[some]
        found = unlike[which[entry[some[fits]]]]
        surname.levels[found] = VARIANT
        surname.frequencies[found] = pairs.records.names["surname"].frequencies.share[surnames[fits]]


def _allow_for_relatives(pairs: Pairs, workplaces: Workplaces, given: Verdict, surname: Verdict) -> None:
    """Families work and live together. Where the rest of the name is in doubt, a rare part is no proof among them."""
    pools = pairs.groups.pools
    has_suffix = pools["suffix"].first[pairs.sides] >= 0
    is_unshared = ~pairs.share("suffix")
    generations = is_unshared & has_suffix.all(axis=0) & (given.levels > 0)
    given.levels[generations], given.tries[generations] = DIFFERENT, 1
    # Whoever writes Jr has a namesake, who often writes nothing.
    may_be_father = is_unshared & has_suffix.any(axis=0) & workplaces.are_colleagues
    given.frequencies[may_be_father] = np.maximum(given.frequencies[may_be_father], _NAMED_ALIKE)

    doubtful = np.flatnonzero((given.levels > SAME) | may_be_father)
    around = workplaces.staff(doubtful)
    for place in ("city", "postcode"):
        pair, value = pools[place].shared(pairs.left[doubtful], pairs.right[doubtful])
        apart = (given.levels[doubtful[pair]] == DIFFERENT) & ~workplaces.are_colleagues[doubtful[pair]]
        np.minimum.at(around, pair[apart], np.maximum(pairs.records.frequencies[place].people[value[apart]], 1))
    surname.frequencies[doubtful] = np.maximum(surname.frequencies[doubtful], _RELATIVES / around)
    # Nor does a first name, however rare, make two colleagues into one who has married. That takes a shared contact.
    renamed = np.flatnonzero(surname.levels == DIFFERENT)
    given.frequencies[renamed] = np.maximum(given.frequencies[renamed], _RELATIVES / workplaces.staff(renamed))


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


def _levels(variant: str, different: str) -> tuple[Level, ...]:
    close = Level(variant, 0.07, 0.0005, rate=VARIANT_RATE)
    return same(0.9, 0.005), close, Level("same initial", 0.02, 0.002), differs(0.01, different)


_BOTH_PARTS = Groundwork("both parts of the name", _both_parts, needs=(WORKPLACES,))
GIVEN = Comparison(
    name="given",
    field="first name",
    column="given",
    levels=_levels("nickname, typo or swapped", "different, or another generation"),
    judge=lambda _, parts: parts[0],
    needs=(_BOTH_PARTS,),
)
SURNAME = Comparison(
    name="surname",
    field="surname",
    column="surname",
    levels=_levels("typo, double name or swapped", "different"),
    judge=lambda _, parts: parts[1],
    needs=(_BOTH_PARTS,),
)
