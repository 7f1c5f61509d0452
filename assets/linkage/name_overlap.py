"""What a given name, a surname and a country say about each other.

Wei Wang is far commoner than its two frequencies multiplied, and both names are commoner in China than in the
portfolio as a whole. These corrections, never above zero, keep that one fact from counting three times.
"""

from dataclasses import dataclass

import numpy as np

from badgelink.assets.linkage.arrays import Array, at, combine, firsts
from badgelink.assets.linkage.frequencies import SMALLEST_CROWD
from badgelink.assets.linkage.names import Names

# How far a whole name's count may pull it from the product of its parts: the shape of a gamma prior.
_STIFFNESS = 1.0


@dataclass(frozen=True)
class NameOverlap:
    """Bits for each row."""

    given_in_country: Array
    surname_in_country: Array
    whole_in_country: Array
    country: Array


def name_overlap(
    given: Array, surname: Array, country: Array, stand_ins: Array, givens: Names, surnames: Names
) -> NameOverlap:
    people = firsts(stand_ins)
    total = max(len(people), SMALLEST_CROWD)

    def count(*columns: Array) -> Array:
        codes = combine(*columns) if len(columns) > 1 else columns[0] + 1
        return np.bincount(codes[people], minlength=int(codes.max(initial=0)) + 1).astype(np.float32)[codes]

    country_share = np.maximum(count(country), 1) / max(len(people), 1)

    def lift(name: Array) -> Array:
        return np.maximum((count(name, country) + country_share / 2) / (count(name) + 0.5) / country_share, 1)

    given_lift, surname_lift = lift(given), lift(surname)
    expected = at(givens.frequencies.share, given, 0) * at(surnames.frequencies.share, surname, 0)
    expected = expected * given_lift * surname_lift * country_share * total
    whole_lift = (np.maximum(count(given, surname, country) - 1, 0) + _STIFFNESS) / (expected + _STIFFNESS)
    bits = [-np.log2(ratio) for ratio in (given_lift, surname_lift, np.maximum(whole_lift, 1), country_share)]
    return NameOverlap(*bits)
