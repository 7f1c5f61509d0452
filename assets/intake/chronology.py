"""The order of a show's editions. Retention and first-timers rest on it, so where it cannot be told it is not guessed.

The year in an edition's name comes first. Within a year, dates decide, and then the months and seasons in the names.
An order in the settings overrules both.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, cached_property
from typing import NamedTuple

from badgelink.assets.intake.vocabulary import WORDS
from badgelink.assets.text import plain

_REGISTERING_AHEAD = timedelta(days=60)  # how long before a show its last registrations may have come in
_FIGURES = re.compile(r"\d{4}[-_. 年]?(1[0-2]|0[1-9]|[1-9](?!\d))(?:[-_. ]?([0-2]\d|3[01]))?(?!\d)")
_WORD = re.compile(r"\b[qh][1-4]\b|[^\W\d_]+")


class Span(NamedTuple):
    first: date
    last: date


@dataclass(frozen=True)
class Clues:
    """What is known of when an edition was held. A span leaves out its earliest and latest few rows."""

    edition: str
    checking_in: Span | None = None
    registering: Span | None = None  # from the day by which half had registered

    @property
    def year(self) -> int:
        return int(self.edition[:4])

    @cached_property
    def held(self) -> Span | None:
        """The days within which it was held, by the best sign that there is."""
        after_registering = self.registering and Span(self.registering.last, self.registering.last + _REGISTERING_AHEAD)
        return self.checking_in or span_named(self.edition) or after_registering


class Place(NamedTuple):
    edition: str
    is_order_known: bool  # against every other edition of the show
    previous_edition: str | None


def in_order(editions: Sequence[Clues], setting: Sequence[str] = ()) -> list[Place]:
    """One show's editions, the earliest first. `setting` names some or all of them in the organiser's own order."""
    before = {one: {other for other in editions if _precedes(other, one, setting)} for one in editions}
    ranked = sorted(editions, key=lambda one: (one.year, len(before[one]), one.edition))
    is_known = [
        before[one] == set(ranked[:place]) and all(one in before[later] for later in ranked[place + 1 :])
        for place, one in enumerate(ranked)
    ]
    return [
        Place(one.edition, is_known[at], ranked[at - 1].edition if at and is_known[at] and is_known[at - 1] else None)
        for at, one in enumerate(ranked)
    ]


def _precedes(one: Clues, other: Clues, setting: Sequence[str]) -> bool:
    if one.year != other.year:
        return one.year < other.year
    if one.edition in setting and other.edition in setting:
        return setting.index(one.edition) < setting.index(other.edition)
    # Registration for two editions may be open at once, so it tells only where the one's had ended before the other's
    # was half done.
    for spans in ((one.checking_in, other.checking_in), (one.registering, other.registering), (one.held, other.held)):
        first, second = spans
        if first and second and (first.last < second.first or second.last < first.first):
            return first.last < second.first
    return False


def span_named(edition: str) -> Span | None:
    """The part of its year that an edition's name gives, as in 2025-03, 2025-märz, 2025-Q1 or 2025-spring."""
    year = max(int(edition[:4]), 1)
    if figures := _FIGURES.match(edition):
        months = _months(year, int(figures[1]), int(figures[1]))
        day = min(months.first + timedelta(int(figures[2] or 1) - 1), months.last)
        return Span(day, day) if figures[2] else months
    words = _WORD.findall(plain(edition[4:]).replace("_", " "))
    for calendar in (_month_names(), _season_names()) if words else ():
        if found := [calendar[word] for word in words if word in calendar]:
            return _months(year, min(first for first, _ in found), max(last for _, last in found))
    return None


def _months(year: int, first: int, last: int) -> Span:
    end = date(year, 12, 31) if last == 12 else date(year, last + 1, 1) - timedelta(days=1)
    return Span(date(year, first, 1), end)


@cache
def _month_names() -> dict[str, tuple[int, int]]:
    """Whole and abbreviated. A word that is two months, in two languages, is left out."""
    from babel.dates import get_month_names  # slow to import, and most editions are named by their year alone

    months: dict[str, set[int]] = {}
    for language in WORDS["calendar"]["languages"]:
        for width in ("wide", "abbreviated"):
            for month, name in get_month_names(width, "stand-alone", language).items():
                for spelling in (name, name.replace("ä", "ae")):
                    months.setdefault(plain(spelling).rstrip("."), set()).add(month)
    return {name: (min(found), min(found)) for name, found in months.items() if len(found) == 1}


@cache
def _season_names() -> dict[str, tuple[int, int]]:
    parts = {f"q{n}": (3 * n - 2, 3 * n) for n in range(1, 5)} | {"h1": (1, 6), "h2": (7, 12)}
    seasons = WORDS["calendar"]["seasons"]
    return parts | {plain(name): tuple(each["months"]) for each in seasons for name in each["names"]}
