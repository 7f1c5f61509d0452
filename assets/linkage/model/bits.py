"""Evidence in bits. A level is worth log2(m / u); a pair's bits plus the prior are its posterior log-odds."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Stored bits are whole hundredths, so that the parts of a score add up exactly, in any order.
PER_BIT = 100


def bits(m: ArrayLike, u: ArrayLike) -> Any:
    return np.log2(np.divide(m, u))


def log_odds(chance: ArrayLike) -> Any:
    with np.errstate(divide="ignore"):
        return bits(chance, np.subtract(1, chance))


def probability(posterior_bits: ArrayLike) -> Any:
    return 1 / (1 + np.exp2(-np.clip(np.asarray(posterior_bits, dtype=np.float64), -500, 500)))


def least_score(chance: float) -> int:
    """The lowest score, in hundredths, that reaches this probability. No score reaches a probability of 1."""
    return int(np.ceil(np.minimum(log_odds(chance), 1000) * PER_BIT))


def hundredths(value: ArrayLike) -> NDArray[np.int16]:
    return np.rint(np.clip(np.asarray(value), -300, 300) * PER_BIT).astype(np.int16)
