"""Charts as inline SVG, so that a page needs no script and loads nothing. Every label is escaped."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from markupsafe import Markup

from badgelink.assets.reports.evidence import Evidence
from badgelink.assets.reports.svg import AGAINST, FOR, NEUTRAL, TOTAL, Scale, box, label, line, picture
from badgelink.assets.text import capital, percent, signed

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


def moves(evidence: Evidence) -> tuple[list[Move], list[str]]:
    """The prior, each part in turn and the total; and the fields that are left out because they were missing."""
    reached = float(evidence.prior_bits)
    steps = [Move("Starting odds", "before any evidence", 0.0, reached, NEUTRAL)]
    blank = [part for part in evidence.parts if part.level == "missing" and not part.bits]
    for part in (part for part in evidence.parts if part not in blank):
        bits = float(part.bits)
        steps.append(Move(capital(part.field), part.level, reached, reached + bits, colour_of(bits)))
        reached += bits
    chance = f"{percent(evidence.probability)} likely the same person"
    steps.append(Move("Score", chance, 0.0, float(evidence.posterior_bits), TOTAL))
    return steps, [part.field for part in blank]


def waterfall(evidence: Evidence, cut_offs: Mapping[str, float] | None = None) -> Markup:
    """The evidence's `moves` as a picture. `cut_offs` maps a name to its bits."""
    cut_offs = cut_offs or {}
    steps, blank = moves(evidence)
    x = Scale.around([*(step.end for step in steps), *cut_offs.values()], 385, 650)
    top, bottom = 20, 20 + _ROW * len(steps)
    marks = [label(718, bottom + 11, "bits", "end", faint=True), *_axis(x, top, bottom)]
    for name, bits in cut_offs.items():
        side, gap = ("start", 3) if bits == max(cut_offs.values()) else ("end", -3)
        marks += [
            line(x(bits), 2, x(bits), bottom, NEUTRAL, dashed=True),
            label(x(bits) + gap, 9, name, side, faint=True),
        ]
    for row, (field, level, start, end, colour) in enumerate(steps):
        y, is_total = top + _ROW * (row + 0.5), row == len(steps) - 1
        marks += [
            label(0, y, field, bold=is_total, most=17),
            *_wrapped(130, y, level, 38, faint=True),
            box(x(start), x(end), y - 8, 16, colour),
            label(718, y, signed(end - start), "end", bold=is_total),
        ]
    if blank:
        note = f"Missing, and so worth nothing: {', '.join(blank)}"
        marks += _wrapped(0, bottom + 32, note, 108, faint=True)
    description = f"The evidence adds up to {signed(evidence.posterior_bits)} bits: {steps[-1].level}"
    return picture(720, bottom + (46 if blank else 20), description, marks)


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


def _wrapped(x: float, y: float, text: str, letters: int, faint: bool = False) -> list[Markup]:
    """Text that is too long for its room goes on two lines of smaller type, and only then is cut."""
    if len(text) <= letters:
        return [label(x, y, text, faint=faint)]
    letters = int(letters * 1.2)
    first, *rest = textwrap.wrap(text, letters) or [""]
    rows = [(y - 5.5, first), (y + 5.5, " ".join(rest))] if rest else [(y, first)]
    return [label(x, height, words, faint=faint, size=10.5, most=letters) for height, words in rows]


def _axis(x: Scale, top: float, bottom: float) -> list[Markup]:
    return [
        mark
        for tick in x.ticks()
        for mark in (line(x(tick), top, x(tick), bottom), label(x(tick), bottom + 11, str(tick), "middle", faint=True))
    ]
