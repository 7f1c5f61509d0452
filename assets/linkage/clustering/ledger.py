"""Every score that was given, and what came of it."""

from dataclasses import dataclass, field

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.model.comparing import Compared

OUTCOMES = ("apart", "review", "merged", "overruled", "superseded")
APART, REVIEW, MERGED, OVERRULED, SUPERSEDED = range(len(OUTCOMES))
STEPS = ("repeat", "employer", "career")


@dataclass(frozen=True)
class Page:
    step: str
    round: int
    compared: Compared


@dataclass
class Ledger:
    """Pairs are numbered in the order written. The arrays have an item for each."""

    pages: list[Page] = field(default_factory=list)
    outcomes: Array = field(default_factory=lambda: np.zeros(0, dtype=np.int8))
    rival_bits: Array = field(default_factory=lambda: np.zeros(0, dtype=np.int16))
    count: int = 0

    def write(self, page: Page) -> Array:
        """Gives the new pairs' numbers."""
        start, self.count = self.count, self.count + len(page.compared)
        if self.count > len(self.outcomes):
            spare = 2 * self.count - len(self.outcomes)
            self.outcomes, self.rival_bits = np.pad(self.outcomes, (0, spare)), np.pad(self.rival_bits, (0, spare))
        self.pages.append(page)
        return np.arange(start, self.count, dtype=np.int32)
