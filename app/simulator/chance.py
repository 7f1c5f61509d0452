"""Random choices, made for a whole column at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.app.simulator.text import Text, each_distinct, join, where

Rate = float | np.ndarray
NEIGHBOURING_KEYS = dict(zip("abcdefghijklmnopqrstuvwxyz", "svxfrghjokjkniplwtdribeztx", strict=True))


def long_tail(count: int, flatness: float, steepness: float = 1.0) -> np.ndarray:
    """Zipf-Mandelbrot weights, which names, towns and firms all roughly follow."""
    return (np.arange(1, count + 1) + flatness) ** -steepness


class Lottery:
    """Weighted items, numbered from zero, in groups. Each draw is from one group."""

    def __init__(self, weights: Sequence[np.ndarray]) -> None:
        self._edges = np.concatenate([group + np.cumsum(w) / np.sum(w) for group, w in enumerate(weights)])
        self._ends = np.cumsum([len(w) for w in weights])

    def at(self, group: np.ndarray, luck: np.ndarray) -> np.ndarray:
        return np.minimum(np.searchsorted(self._edges, group + luck, side="right"), self._ends[group] - 1)


class Words:
    """Lists of words, such as one for each country, with the commonest first."""

    def __init__(self, lists: Sequence[Sequence[str]], weights: Sequence[np.ndarray] | None = None) -> None:
        self._words = pa.array([word for words in lists for word in words], pa.string())
        self._lottery = Lottery(weights or [long_tail(len(words), 2) for words in lists])

    def at(self, group: np.ndarray, luck: np.ndarray) -> pa.Array:
        return self._words.take(self._lottery.at(group, luck))


@dataclass(frozen=True)
class Dice:
    """One throw for each of `size` rows."""

    rng: np.random.Generator
    size: int

    def aside(self) -> "Dice":
        """Dice whose throws leave these ones' as they were."""
        return Dice(self.rng.spawn(1)[0], self.size)

    def luck(self) -> np.ndarray:
        return self.rng.random(self.size)

    def chance(self, rate: Rate) -> np.ndarray:
        return self.luck() < rate

    def below(self, limit: int | np.ndarray) -> np.ndarray:
        return self.rng.integers(0, limit, self.size)

    def weighted(self, weights: Sequence[float] | np.ndarray) -> np.ndarray:
        return self.rng.choice(len(weights), self.size, p=np.divide(weights, np.sum(weights)))

    def word(self, words: Words, group: np.ndarray) -> pa.Array:
        return words.at(group, self.luck())

    def one_of(self, words: Sequence[str]) -> pa.Array:
        return pa.array(words).take(self.below(len(words)))

    def vary(self, usual: Text, *variants: tuple[Rate, Text]) -> pa.Array:
        """The usual value, or each variant at its rate. A later variant overrules an earlier one."""
        for rate, variant in variants:
            usual = where(self.chance(rate), variant, usual)
        return usual

    def mistype(self, text: pa.Array, rate: float) -> pa.Array:
        """Drop, double, swap or miss one letter."""
        places = np.where(self.chance(rate), 1 + self.below(5), 0)
        for place in np.unique(places[places > 0]).tolist():
            chosen = pa.array(places == place)
            picked = text.filter(chosen)
            cuts = [(0, place), (place, place + 1), (place + 1, place + 2), (place + 2, 1000)]
            head, one, two, tail = (pc.utf8_slice_codeunits(picked, *cut) for cut in cuts)
            missed = each_distinct(one, lambda letter: NEIGHBOURING_KEYS.get(letter, letter))
            slip = Dice(self.rng, len(picked)).vary(
                two, (1 / 2, join(one, one, two)), (1 / 3, join(two, one)), (1 / 4, join(missed, two))
            )
            text = pc.replace_with_mask(text, chosen, join(head, slip, tail))
        return text
