"""Rows that hold a seat for somebody who is not known yet. They never merge."""

import numpy as np
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import Array, at, combine, distinct, firsts, pack, unpack
from badgelink.assets.linkage.profile.named_rows import NamedRows

_NEARLY_ALL = 0.7  # of a first name's holders who have this one surname. For a real first name it is a few per cent
_SELDOM = 0.1  # of a name's addresses that spell it. For a real name it is more than half
# The addresses, or else the holders, that it takes to be sure. One word typed twice needs fewer.
_ADDRESSES, _ADDRESSES_IF_DOUBLED, _HOLDERS_IF_DOUBLED = 6, 2, 4


def have_made_up_names(named: NamedRows, stand_ins: Array) -> Array:
    """Rows named as "Guest Guest" is, in a language that the staging models' word list does not cover.

    Such a name turns up at several employers, its first part goes with hardly any other surname, and no mailbox is
    made from it.
    """
    name, people, mailbox = combine(named.given, named.surname), firsts(stand_ins), named.mailbox
    holders = np.bincount(name[people], minlength=len(name))[name]
    is_frequent = (holders >= 2) & (holders >= _NEARLY_ALL * at(named.givens.frequencies.people, named.given, 0))
    rows = np.flatnonzero(is_frequent & named.is_whole)
    is_latin = pc.string_is_ascii(named.texts(named.given[rows])).to_numpy(zero_copy_only=False)
    latin = rows[is_latin & (mailbox[rows] >= 0)]
    addresses, spelt = (
        np.bincount(unpack(distinct(pack(name[some], mailbox[some])))[0], minlength=len(name))[name[rows]]
        for some in (latin, latin[named.spell(latin)])
    )
    is_sure_if_doubled = (addresses >= _ADDRESSES_IF_DOUBLED) | (holders[rows] >= _HOLDERS_IF_DOUBLED)
    is_sure = np.where(named.given[rows] == named.surname[rows], is_sure_if_doubled, addresses >= _ADDRESSES)
    result = np.zeros(len(name), dtype=bool)
    result[rows] = is_sure & (spelt < _SELDOM * np.maximum(addresses, 1))
    return result


def are_unnamed_seats(named: NamedRows, is_blank: Array, email: Array, editions: Array, is_contact: Array) -> Array:
    """Rows with no usable name, other than the address's owner leaving the name blank.

    The owner needs only one seat, so a blank row beside another with its address and edition is somebody else's.
    A list of contacts has no seats.
    """
    seats = combine(email, editions)
    return (named.given < 0) & (named.surname < 0) & ~(is_blank & (is_contact | (np.bincount(seats)[seats] == 1)))
