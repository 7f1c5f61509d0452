"""What every form of file comes down to: a row of headings, perhaps under a title, and columns of text below it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from badgelink.assets.intake import limits
from badgelink.assets.intake.cells import Column
from badgelink.assets.intake.vocabulary import HEADINGS

Knows = Callable[[str], bool]  # whether a cell is a heading that the caller expects
Row = Sequence[str | None]
CONVINCING = 3  # a row with this many known headings is the header, and no title


@dataclass(frozen=True)
class Sheet:
    headings: list[str]
    columns: list[Column]
    lines: NDArray[np.int32]  # where each row starts, as an editor or a spreadsheet numbers it
    overfull_lines: tuple[int, ...] = ()  # rows with more cells than there are headings
    notes: tuple[str, ...] = ()

    def row(self, index: int) -> list[str | None]:
        return [column[index].as_py() for column in self.columns]


class Header(NamedTuple):
    position: int
    headings: list[str]
    known: int
    notes: tuple[str, ...] = ()

    @property
    def merit(self) -> tuple[int, int]:
        return self.known, _filled(self.headings)


def find_header(rows: Iterable[Row], knows: Knows) -> Header:
    """The first row with enough known headings, or else the one with most. If none is known, the first full row."""
    top: list[Header] = []
    for index, row in enumerate(islice(rows, limits.HEADER_ROWS)):
        cells = [" ".join((cell or "").split()) for cell in row]
        top.append(Header(index, cells, sum(knows(cell) for cell in set(cells) if cell)))
        if top[-1].known >= CONVINCING and not _is_of_hosts(top, index):
            break
    lists = [header for header in top if not _is_of_hosts(top, header.position)]
    best = max(lists or top, key=lambda header: header.merit, default=Header(0, [], 0))
    if not best.known:
        return next((header for header in top if 2 * header.merit[1] > best.merit[1]), best)
    if len(lists) == len(top) and any(_filled(above.headings) >= CONVINCING for above in top[: best.position]):
        return best._replace(notes=(f"The {best.position} rows above the headings were not read.",))
    return best


def _is_of_hosts(top: Sequence[Header], position: int) -> bool:
    """A webinar's report lists its hosts and speakers, each under a caption, before those who attended."""
    caption = top[position - 1].headings if position else []
    return _filled(caption) == 1 and caption[0] in HEADINGS["sections"]["before_the_list"]


def _filled(row: Row) -> int:
    return sum(map(bool, row))
