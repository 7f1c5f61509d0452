"""How likely a spelling is to be somebody's name, judging by the other names in the portfolio.

Most names occur once, so counts cannot tell Haochao from Jordna. Their letters can: the first is made of pieces that
many other names have, and the second of pieces that none has.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, spread
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary

_RUN = 4  # letters: the next one, and about a syllable before it
_SYMBOLS = 32  # enough to tell a to z apart, with 0 for the start and the end of a name
_BACKING_OFF = 5  # a run of letters needs this many sightings before it outweighs the shorter one within it


@dataclass(frozen=True)
class LetterModel:
    texts: Vocabulary
    is_name: Array  # the texts to learn from

    def chances(self, codes: Array) -> Array:
        """For each of these texts, the chance that a new name is spelt just so. No text is a witness for itself."""
        text, runs = self._runs(codes)
        own, chances = self.is_name[codes][text], np.full(len(text), 1 / _SYMBOLS)
        for counts, before in self._counts:
            run = runs % len(counts)
            chances = (counts[run] - own + _BACKING_OFF * chances) / (before[run // _SYMBOLS] - own + _BACKING_OFF)
        return np.exp(np.bincount(text, np.log(chances), len(codes))).astype(np.float32)

    @cached_property
    def _counts(self) -> list[tuple[Array, Array]]:
        """For runs of one letter, two and so on: how often each occurs, and how often all but its last letter do."""
        longest = np.bincount(self._runs(np.flatnonzero(self.is_name))[1], minlength=_SYMBOLS**_RUN)
        counts = [longest.reshape(-1, _SYMBOLS**length).sum(axis=0) for length in range(1, _RUN + 1)]
        return [(each, each.reshape(-1, _SYMBOLS).sum(axis=1)) for each in counts]

    def _runs(self, codes: Array) -> tuple[Array, Array]:
        """The run that ends at each letter of these texts, and at their ends, as (which text, the run as a number)."""
        some = Vocabulary(self.texts.of(codes))
        text, place = spread(np.zeros(len(codes), dtype=np.int64), some.lengths + 1)
        symbols = np.zeros(len(text), dtype=np.int32)
        symbols[place < some.lengths[text]] = np.maximum(some.letters()[0] % _SYMBOLS, 1)
        runs = sum(np.where(place >= back, np.roll(symbols, back), 0) * _SYMBOLS**back for back in range(1, _RUN))
        return text, runs + symbols
