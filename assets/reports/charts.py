"""Charts as inline SVG, so that a page needs no script and loads nothing. Every label is escaped."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from markupsafe import Markup

from badgelink.assets.reports.evidence import Evidence
from badgelink.assets.reports.svg import AGAINST, FOR, NEUTRAL, TOTAL, Scale, box, label, line, picture
from badgelink.assets.text import capital, percent

_ROW = 25
_LETTER = 7  # the width of an average letter, for deciding where to cut a label


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    text: str  # the value as it is printed
    colour: str = TOTAL


def colour_of(bits: float) -> str:
    return FOR if bits > 0 else AGAINST if bits < 0 else NEUTRAL


class Move(NamedTuple):
    """One row of a waterfall: what took the score from `start` to `end` bits."""

    field: str
    level: str
    start: float
    end: float
    colour: str


@dataclass(frozen=True)
class Waterfall:
    """What `evidence.html` draws."""

    moves: list[Move]  # the prior, each part in turn, and the total
    missing: list[str]  # the fields that are left out, being blank
    cut_offs: Mapping[str, float]  # in bits, by name
    x: Scale  # from bits to a percentage of the width


def waterfall(evidence: Evidence, cut_offs: Mapping[str, float]) -> Waterfall:
    reached = float(evidence.prior_bits)
    steps = [Move("Starting odds", "before any evidence", 0.0, reached, NEUTRAL)]
    blank = [part for part in evidence.parts if part.level == "missing" and not part.bits]
    for part in (part for part in evidence.parts if part not in blank):
        bits = float(part.bits)
        steps.append(Move(capital(part.field), part.level, reached, reached + bits, colour_of(bits)))
        reached += bits
    chance = f"{percent(evidence.probability)} likely the same person"
    steps.append(Move("Score", chance, 0.0, float(evidence.posterior_bits), TOTAL))
    x = Scale.around([*(step.end for step in steps), *cut_offs.values()], 1, 99)
    return Waterfall(steps, [part.field for part in blank], cut_offs, x)


def bars(
    rows: Sequence[Bar], description: str, *, width: int = 440, names: int = 170, span: Sequence[float] = ()
) -> Markup:
    """Named bars from zero. `names` is the room for their names; charts given one `span` share a scale."""
    figures = 12 + 7.5 * max((len(bar.text) for bar in rows), default=0)
    x = Scale.around([*(bar.value for bar in rows), *span], names, width - max(figures, 58))
    marks = [line(x(0), 0, x(0), _ROW * len(rows), NEUTRAL)]
    for row, bar in enumerate(rows):
        y = _ROW * (row + 0.5)
        marks += [
            *_wrapped(0, y, bar.name, int((names - 6) / _LETTER)),
            box(x(0), x(bar.value), y - 7, 14, bar.colour),
            label(width - 2, y, bar.text, "end"),
        ]
    return picture(width, _ROW * len(rows), description, marks)


def shares(parts: Sequence[Bar], description: str) -> Markup:
    """One bar, divided in proportion."""
    ends = [0.0, *accumulate(part.value for part in parts)]
    x = Scale.around(ends, 0, 720)
    marks = [
        box(x(start), x(end), 0, 22, part.colour, f"{part.value:,} {part.name}")
        for part, (start, end) in zip(parts, pairwise(ends), strict=True)
        if part.value
    ]
    return picture(720, 22, description, marks)


def _wrapped(x: float, y: float, text: str, letters: int) -> list[Markup]:
    """Text that is too long for its room goes on two lines of smaller type, and only then is cut."""
    if len(text) <= letters:
        return [label(x, y, text)]
    letters = int(letters * 1.2)
    first, *rest = textwrap.wrap(text, letters) or [""]
    rows = [(y - 5.5, first), (y + 5.5, " ".join(rest))] if rest else [(y, first)]
    return [label(x, height, words, size=10.5, most=letters) for height, words in rows]
