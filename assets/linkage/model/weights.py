"""Fitted values, and the one scorer that registrations, stints and scans all use."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.model.bits import PER_BIT, bits, hundredths
from badgelink.assets.linkage.model.comparing import Compared
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.models import MODELS, Model

_NEVER = 1e-9  # stands for an m of zero, which has no logarithm
_MOST_ROWS = 63  # beyond this a large group would draw in everything near it, and so grow larger


@dataclass(frozen=True)
class Weights:
    """All that scoring needs of one model."""

    bits: Array  # for each cell of the layout. A value-specific level adds its value's rarity
    partners: float  # the prior odds are partners / crowd
    crowd: float


@dataclass(frozen=True)
class Fit(Weights):
    """One model's estimates. The arrays have one item for each cell of the layout; NaN is "not measured"."""

    m: Array
    u: Array
    matches: Array  # how many are expected on each level
    sources: Array
    m_bootstrap: Array
    m_em: Array
    m_labels: Array
    is_thin: Array
    pairs: int
    iterations: int
    is_converged: bool
    notes: tuple[str, ...]


def level_bits(layout: Layout, m: Array, u: Array) -> Array:
    """log2(m / u) for each cell. For a value-specific level u is still to be multiplied by the value's frequency."""
    m = np.maximum(m, _NEVER)
    strongest = m[np.arange(len(m)) - np.maximum(layout.numbers - 1, 0)]
    # A variant of a value never counts for more than the value itself.
    rates = np.where(layout.rates < 1, np.maximum(layout.rates, m / strongest), 1)
    return np.where(layout.numbers > 0, bits(m, np.where(layout.rates > 0, rates, u)), 0)


@dataclass(frozen=True)
class Scores:
    """In hundredths of a bit."""

    parts: Array
    prior: Array
    total: Array


def size_bits(compared: Compared) -> Array:
    """A stray row is likelier to belong to someone with many registrations than to someone with one."""
    return np.log2(
        (np.minimum(np.maximum(compared.left_size, compared.right_size), _MOST_ROWS) + 1) / 2, dtype=np.float32
    )


def score(layout: Layout, fits: Mapping[Model, Weights], compared: Compared, crowds: Array | None = None) -> Scores:
    """`crowds` gives the number of candidates for each pair, where that is not the model's own."""
    table, priors = np.zeros((len(MODELS), len(layout.cells)), dtype=np.int16), np.zeros(len(MODELS))
    for model, fit in fits.items():
        table[MODELS.index(model)] = hundredths(fit.bits)
        priors[MODELS.index(model)] = bits(fit.partners, fit.crowd if crowds is None else 1)
    rows, parts = compared.model.astype(np.int16) * np.int16(len(layout.cells)), compared.rarity.copy()
    for part, codes, offset in zip(parts, compared.codes, layout.offsets, strict=True):
        part += table.take(rows + offset + codes)
    prior = hundredths(priors[compared.model] + prior_shift(compared, crowds))
    return Scores(parts, prior, parts.sum(axis=0, dtype=np.int32) + compared.overlap + prior)


def fixed_bits(compared: Compared, crowds: Array | None = None) -> Array:
    """The part of each pair's score that EM cannot change: its values' rarity, and its own shift of the prior."""
    return (compared.rarity.sum(axis=0) + compared.overlap) / PER_BIT + prior_shift(compared, crowds)


def prior_shift(compared: Compared, crowds: Array | None) -> Array:
    if crowds is not None:
        return -np.log2(crowds)
    return size_bits(compared) * np.array([model.counts_rows for model in MODELS])[compared.model]
