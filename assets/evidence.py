"""A stored score, read back as the sum that made it."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Part:
    """One term of the sum. Terms that are no comparison, such as the discount for rivals, have no m or u."""

    field: str
    level: str
    m: float | None
    u: float | None
    bits: Decimal


@dataclass(frozen=True)
class Evidence:
    """The parts' bits and the prior add up exactly to the posterior."""

    model: str
    parts: tuple[Part, ...]
    prior_bits: Decimal
    posterior_bits: Decimal
    probability: float
