"""The marks that charts are drawn with.

Colours are attributes, not styles, so that a chart looks the same under any page's content security policy.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from markupsafe import Markup, escape

FOR = "#1f7a6d"
FOR_LIGHT = "#8cc5bb"
AGAINST = "#c2492f"
DOUBT = "#d9981e"
NEUTRAL = "#8a96a3"
TOTAL = "#2d5286"
GRID = "#8a96a340"


@dataclass(frozen=True)
class Scale:
    """Maps values from `low` to `high` onto the positions from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: Iterable[float], start: float, end: float) -> "Scale":
        """The scale that holds zero and all the values."""
        values = [0.0, *values]
        return cls(min(values), max(max(values), min(values) + 1), start, end)

    def __call__(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    def ticks(self, most: int = 8) -> list[int]:
        """Round whole values within the scale."""
        steps = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
        step = next(step for step in steps if (self.high - self.low) / step <= most)
        return list(range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step))


def picture(width: float, height: float, description: str, marks: Iterable[Markup]) -> Markup:
    return Markup(
        '<svg class="chart" viewBox="0 0 {} {}" width="100%" role="img" aria-label="{}" fill="currentColor">{}</svg>'
    ).format(width, height, description, Markup().join(marks))


def box(x1: float, x2: float, y: float, height: float, colour: str, tip: str = "") -> Markup:
    """A bar between two positions, never so thin that it vanishes."""
    place = f'x="{min(x1, x2)}" y="{y}" width="{max(abs(x2 - x1), 1):.1f}" height="{height}"'
    return Markup(f'<rect {place} rx="1.5" fill="{colour}">{_tip(tip)}</rect>')


def line(x1: float, y1: float, x2: float, y2: float, colour: str = GRID, dashed: bool = False) -> Markup:
    dashes = ' stroke-dasharray="4 3"' * dashed
    return Markup(f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{colour}"{dashes}/>')


def label(
    x: float,
    y: float,
    text: str,
    anchor: str = "start",
    *,
    faint: bool = False,
    size: float | None = None,
    most: int = 200,
) -> Markup:
    """Text centred on the height `y`. Past `most` characters it is cut short, and shown whole on hovering."""
    shown = f"{escape(text[: most - 1])}…{_tip(text)}" if len(text) > most else escape(text)
    look = f'font-size="{size or (12 if faint else 13)}"' + ' opacity="0.72"' * faint
    return Markup(f'<text x="{x}" y="{y}" dy="0.35em" text-anchor="{anchor}" {look}>{shown}</text>')


def _tip(text: str) -> str:
    return f"<title>{escape(text)}</title>" if text else ""
