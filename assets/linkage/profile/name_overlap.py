"""What a given name, a surname and a country say about each other.

Wei Wang is far commoner than its two frequencies multiplied, and both names are commoner in China than in the
portfolio as a whole. These corrections, never above zero, keep that one fact from counting three times.
"""

from dataclasses import dataclass

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, at, combine, firsts
from badgelink.assets.linkage.profile.frequencies import SMALLEST_CROWD
from badgelink.assets.linkage.profile.names import Names

# Namesakes expected of a name if its parts were independent: next to none, and enough to be counted.
_RARE, _COMMON = 0.02, 0.3
# How many namesakes it takes to double a whole name's frequency: where it cannot be measured, at least, and at most.
_STIFFNESS, _LOOSEST, _STIFFEST = 1.0, 0.1, 10.0
_ENOUGH = 100  # names to take a mean over
_WELL_KNOWN = 6  # people with a name, before their countries show how local it is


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

    # A country that hardly anyone gives may be a typo, and must not make every name in it look common.
    country_share = np.maximum(count(country) / max(len(people), 1), 1 / SMALLEST_CROWD)

    def lift(name: Array) -> Array:
        """How much commoner a name is in its holder's country. Rare names are taken to be as local as others there."""
        everywhere, here = count(name), count(name, country)
        known = people[(everywhere[people] >= _WELL_KNOWN) & (name[people] >= 0)]
        size = int(country.max(initial=0)) + 2
        local = np.bincount(country[known] + 1, (here[known] - 1) / (everywhere[known] - 1), size)
        usual = (local[country + 1] + country_share) / (
            np.bincount(country[known] + 1, minlength=size)[country + 1] + 1
        )
        share = (np.maximum(here - 2, 0) + usual) / (np.maximum(everywhere - 2, 0) + 1)
        return np.where(country >= 0, np.maximum(share / country_share, 1), 1).astype(np.float32)

    given_lift, surname_lift = lift(given), lift(surname)
    expected = at(givens.frequencies.share, given, 0) * at(surnames.frequencies.share, surname, 0)
    expected = expected * given_lift * surname_lift * country_share * total
    others = np.maximum(count(given, surname, country) - 1, 0)
    counted = people[(given[people] >= 0) & (surname[people] >= 0)]
    own, stiffness = _dispersion(expected[counted], others[counted])
    whole_lift = (np.maximum(others - own, 0) + stiffness) / (expected + stiffness)
    bits = [
        -np.log2(ratio, dtype=np.float32)
        for ratio in (given_lift, surname_lift, np.maximum(whole_lift, 1), country_share)
    ]
    return NameOverlap(*bits)


def _dispersion(expected: Array, others: Array) -> tuple[float, float]:
    """How many of a name's other holders are the same person at another employer, and how closely whole names follow
    the product of their parts, as the shape of a gamma distribution.

    Rare names have no namesakes, and so give the first. What common names have beyond that gives the second.
    """
    rare, common = expected < _RARE, expected > _COMMON
    own = float(others[rare].mean()) if rare.sum() >= _ENOUGH else 0.0
    if common.sum() < _ENOUGH:
        return own, _STIFFNESS
    excess = (others[common].mean() - own) / expected[common].mean() - 1
    return own, float(np.clip(1 / max(excess, 1e-9), _LOOSEST, _STIFFEST))
