"""How often two fields agree together, and how many bits a plain sum of the two would overstate."""

from dataclasses import dataclass

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.model.bits import bits

THIN = 30  # pairs. With fewer, a share is mostly noise


@dataclass(frozen=True)
class Agreement:
    """The share of one class of pair in which the first field agrees, the second does, and both do."""

    first: float
    second: float
    both: float

    @classmethod
    def counted(cls, pairs: float, first: float, second: float, both: float) -> "Agreement":
        """From numbers of pairs. Half a pair is added to each of the four levels, so that none is empty."""
        return cls((first + 1) / (pairs + 2), (second + 1) / (pairs + 2), (both + 0.5) / (pairs + 2))

    @property
    def second_given_first(self) -> float:
        return self.both / self.first

    @property
    def levels(self) -> Array:
        """Both agree, only the first, only the second, neither."""
        only = self.first - self.both, self.second - self.both
        return np.array([self.both, *only, 1 - self.both - sum(only)])


@dataclass(frozen=True)
class Finding:
    """A row of dependence_audit: two fields, as users read them, and what the model does about them."""

    first: str
    second: str
    matches: Agreement
    non_matches: Agreement
    is_thin: bool
    remedy: str = "none"
    reason: str = "they agree independently, or nearly so"

    @property
    def combined_bits(self) -> Array:
        """What each of the four levels is worth if the two are one comparison. NaN where it cannot be measured."""
        u = self.non_matches.levels
        return bits(self.matches.levels, np.where((u > 0) & (not self.is_thin), u, np.nan))

    @property
    def overstated_bits(self) -> float:
        """What a plain sum gives to agreement on both fields, less what that agreement is worth."""
        m, u = self.matches, self.non_matches
        return 0.0 if self.is_thin else float(bits(m.first, u.first) + bits(m.second, u.second) - self.combined_bits[0])
