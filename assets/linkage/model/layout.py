"""All the comparisons' levels in one row of cells, which is the shape of m, u and bits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.comparisons.comparison import STRATA, Comparison, Level
from badgelink.assets.linkage.model.models import Model

AGREES = STRATA.index("agrees")


@dataclass(frozen=True)
class Cell:
    comparison: Comparison
    code: int
    stratum: int
    number: int  # of the level, from 1; 0 is missing

    @property
    def level(self) -> Level:
        return self.comparison.levels[self.number - 1] if self.number else Level("missing", 1, 1, agrees=False)

    @property
    def is_tied(self) -> bool:
        """Whether the level starts at zero bits: nothing is known of it, or its fact has been counted already."""
        return self.number > 0 and (self.comparison.is_neutral or self.stratum == AGREES)

    @property
    def rate(self) -> float:
        return 0 if self.is_tied else self.level.rate


@dataclass(frozen=True)
class Layout:
    comparisons: tuple[Comparison, ...]

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(
            Cell(
                comparison,
                code,
                *((divmod(code - 1, len(comparison.levels)) + np.array([0, 1])).tolist() if code else (0, 0)),
            )
            for comparison in self.comparisons
            for code in range(comparison.width)
        )

    @cached_property
    def names(self) -> list[str]:
        return [comparison.name for comparison in self.comparisons]

    @cached_property
    def offsets(self) -> Array:
        """The cell of each comparison's code 0, as a column that adds to a table of codes."""
        return np.flatnonzero([cell.code == 0 for cell in self.cells]).astype(np.int16)[:, None]

    @cached_property
    def blocks(self) -> Array:
        """Cells with one number here are the levels of one comparison in one stratum, and their m adds up to one."""
        return np.cumsum([cell.number <= 1 for cell in self.cells]) - 1

    @cached_property
    def numbers(self) -> Array:
        return np.array([cell.number for cell in self.cells])

    @cached_property
    def rates(self) -> Array:
        return np.array([cell.rate for cell in self.cells])

    @cached_property
    def agrees(self) -> Array:
        return np.array([cell.level.agrees for cell in self.cells])

    @cached_property
    def is_tied(self) -> Array:
        return np.array([cell.is_tied for cell in self.cells])

    @cached_property
    def starting_u(self) -> Array:
        return np.array([cell.level.m if cell.is_tied else cell.level.u for cell in self.cells], dtype=float)

    def starting_m(self, model: Model) -> Array:
        own = model.starting_m
        return np.array(
            [
                own[cell.comparison.name][cell.number - 1]
                if cell.number and cell.comparison.name in own
                else cell.level.m
                for cell in self.cells
            ],
            dtype=float,
        )

    def of(self, *names: str) -> Array:
        """Which cells belong to these comparisons."""
        return np.array([cell.comparison.name in names for cell in self.cells])

    def count(self, codes: Array, weights: Array | None = None) -> Array:
        """How many pairs, or how much weight, lands in each cell."""
        return np.sum([np.bincount(cells, weights, len(self.cells)) for cells in codes + self.offsets], axis=0)

    def block_totals(self, counts: Array) -> Array:
        return np.bincount(self.blocks, counts)[self.blocks]
