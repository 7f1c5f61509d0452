"""The classes of pair. Each has its own weights and prior, because colleagues share much that strangers do not."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.profile import employers


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    partners: (
        float  # before any data: how many matches a group has in this class. The prior odds are this over the crowd
    )
    starting_m: Mapping[str, tuple[float, ...]]  # where it differs from the comparison's own
    fixed: tuple[str, ...] = ()  # comparisons whose m the data cannot give
    counts_rows: bool = False  # whether the prior grows with the number of rows that a group has
    is_by_employer: bool = False  # whether two people are of this class only if their employers say so


COLLEAGUES = Model(
    "same employer",
    partners=1,
    # Its pairs are estimated from one employer's rows, among which no variant of the name is left to count.
    starting_m={"employer": (0.95, 0.05, 0, 0), "postcode": (0.8, 0.05, 0.15), "city": (0.85, 0.02, 0.13)},
    fixed=("employer",),
)
MOVERS = Model(
    "different employers",
    partners=0.02,
    starting_m={
        "employer": (0, 0, 0.05, 0.95),
        "work_email": (0.02, 0.001, 0.979),
        "title": (0.3, 0.35, 0.1, 0.25),
        "postcode": (0.3, 0.1, 0.6),
        "city": (0.4, 0.02, 0.58),
    },
    is_by_employer=True,
)
UNPLACED = Model("employer unknown", partners=0.02, starting_m={"work_email": (0.5, 0.02, 0.48)}, counts_rows=True)
SCANS = Model("scan", partners=10, starting_m={})
MODELS = (COLLEAGUES, MOVERS, UNPLACED, SCANS)


def model_of(employer_level: Array) -> Array:
    """Each pair's position in MODELS."""
    by_level = np.full(employers.DIFFERENT + 1, MODELS.index(MOVERS), dtype=np.int8)
    by_level[0] = MODELS.index(UNPLACED)
    by_level[[employers.SAME, employers.VARIANT]] = MODELS.index(COLLEAGUES)
    return by_level[employer_level]
