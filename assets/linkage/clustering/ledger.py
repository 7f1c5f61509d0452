"""Every score that one merging step read or gave, and what came of it."""

from dataclasses import dataclass, field, fields

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.model.comparing import Compared

# A pair is "open" if it was neither merged nor hopeless when its step ended. The next step compares it again.
OUTCOMES = ("apart", "review", "merged", "overruled", "superseded", "open")
APART, REVIEW, MERGED, OVERRULED, SUPERSEDED, OPEN = range(len(OUTCOMES))
STEPS = ("repeat", "employer", "career")


@dataclass(frozen=True)
class Entries:
    """Scored pairs, without their evidence. Each array has an item for each pair, and bits are in hundredths."""

    ids: Array
    steps: Array  # positions in STEPS
    rounds: Array
    left_rows: Array  # the lead row of each side
    right_rows: Array
    scores: Array
    outcomes: Array
    rival_bits: Array

    @classmethod
    def new(cls, first_id: int, step: str, number: int, compared: Compared, scores: Array) -> "Entries":
        """Pairs that have just been scored, in the round of this number."""
        count = len(compared)
        return cls(
            first_id + np.arange(count),
            np.full(count, STEPS.index(step), dtype=np.int8),
            np.full(count, number, dtype=np.int32),
            compared.left_row,
            compared.right_row,
            scores,
            np.full(count, APART, dtype=np.int8),
            np.zeros(count, dtype=np.int16),
        )

    @classmethod
    def join(cls, *pieces: "Entries") -> "Entries":
        return cls(*(np.concatenate([getattr(piece, part.name) for piece in pieces]) for part in fields(cls)))

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, which: Array) -> "Entries":
        return Entries(*(column[which] for column in vars(self).values()))

    @property
    def next_id(self) -> int:
        return int(self.ids.max(initial=0)) + 1


@dataclass
class Ledger:
    """The stored scores come first, and then those given since. A pair's *number* is its place among the entries."""

    entries: Entries
    rescored: list[Compared] = field(default_factory=list)  # the evidence for the entries that were added

    def write(self, step: str, number: int, compared: Compared, scores: Array) -> Array:
        """Add the pairs of one round, and give their numbers."""
        start = len(self.entries)
        self.entries = Entries.join(self.entries, Entries.new(self.entries.next_id, step, number, compared, scores))
        self.rescored.append(compared)
        return np.arange(start, len(self.entries), dtype=np.int32)
