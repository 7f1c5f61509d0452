"""Nicknames that no table has, learnt from first names that keep turning up under one address, as Pepe and José do."""

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, at, combine, distinct, firsts, pack, tally, unpack
from badgelink.assets.linkage.profile.named_rows import NamedRows
from badgelink.assets.linkage.profile.names import DIFFERENT

_FAMILIES = 3  # different surnames. Two relatives with several assistants' addresses are still only one family
_TIMES_CHANCE = 30  # relatives who share an inbox pair their first names too, but only as often as chance has it
_LEAST_SHARE = 0.02  # of the rarer name's holders


def learn_nicknames(named: NamedRows, email: Array) -> Array:
    """Pairs of first names, packed."""
    givens = named.givens
    rows = np.flatnonzero((email >= 0) & (named.surname >= 0) & ~at(givens.spellings.is_initial, named.given, True))
    holders = combine(email[rows], named.surname[rows])
    holder, given = unpack(distinct(pack(holders, named.given[rows])))
    second = np.flatnonzero((np.diff(holder, prepend=-1) == 0) & (np.bincount(holder)[holder] == 2))
    a, b, surname = given[second - 1], given[second], named.surname[rows[firsts(holders)]][holder[second]]
    families = firsts(combine(a, b, surname))
    families = families[givens.judge(a[families], b[families]).levels == DIFFERENT]
    # Daniel and Daniela share an inbox in many families.
    families = families[~givens.spellings.differ_in_ending(a[families], b[families])]
    keys, times = tally(pack(a[families], b[families]))
    x, y = unpack(keys)
    by_chance = 2 * len(families) * givens.frequencies.share[x] * givens.frequencies.share[y]
    rarer = np.minimum(givens.frequencies.people[x], givens.frequencies.people[y])
    return keys[(times >= _FAMILIES) & (times >= _TIMES_CHANCE * by_chance) & (times >= _LEAST_SHARE * rarer)]
