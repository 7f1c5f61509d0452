"""Dates in their usual spellings. One file has one order of day and month, which its own dates decide.

A file has few distinct days, so each is read once in Python, and the clock times are added in Arrow.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.intake.cells import Column, by_value, without
from badgelink.assets.intake.vocabulary import WORDS
from badgelink.assets.settings import DateOrder
from badgelink.assets.text import plain

TIMESTAMP = pa.timestamp("us")

# The zone after a time is ignored: a show's own clock is what its other files use.
_DAY_AND_TIME = (
    r"(?i)^(?P<day>.*?)(?:[ T,_]+(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"[\s\x{a0}\x{202f}]*(?:(?P<half>[ap])\.? ?m\b)?.*)?$"
)
_NUMERIC = re.compile(r"(?<!\d)(\d\d?) ?([-/.]) ?(\d\d?) ?[-/.] ?(\d{4}|\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)|(\d\d)(\d\d))(?!\d)")
_SERIAL = re.compile(r"\d{5}([.,]\d+)?")
_EPOCH = re.compile(r"1\d{9}(\d{3})?")
_EXCEL_DAY_ZERO = datetime(1899, 12, 30)
# The days on which a spreadsheet puts a time that has none.
_NO_DAY = pa.array([_EXCEL_DAY_ZERO + timedelta(days) for days in range(3)], TIMESTAMP)
_MONTHS = [tuple(starts) for starts in WORDS["months"]]


@dataclass(frozen=True)
class Dates:
    columns: dict[str, Column]
    notes: list[str]


def read_dates(texts: Mapping[str, Column], year: int, default_order: DateOrder | None) -> Dates:
    """All the date columns of one file, by heading. `year` is the edition's, and places two-digit years."""
    columns, parts = {}, {}
    for heading, text in texts.items():
        try:
            columns[heading] = text.cast(TIMESTAMP)
        except pa.ArrowInvalid:
            parts[heading] = pc.extract_regex(text, _DAY_AND_TIME)
    days = {day for split in parts.values() for day in pc.unique(pc.struct_field(split, "day")).to_pylist() if day}
    order = _order(days) or default_order
    notes = []
    for heading, split in parts.items():
        midnights = by_value(pc.struct_field(split, "day"), partial(_day, year=year, order=order), TIMESTAMP)
        columns[heading] = pc.add(midnights, _clock(split))
    for heading, times in columns.items():
        columns[heading] = without(times, pc.is_in(pc.floor_temporal(times, unit="day"), _NO_DAY))
        if unread := columns[heading].null_count - texts[heading].null_count:
            notes.append(f"{heading!r} has values that are not dates, and count as missing: {unread:,}.")
    if order is None and any(_day(day, year, "day-first") != _day(day, year, "month-first") for day in days):
        notes = [
            "Its dates do not show whether the day or the month comes first, so those in doubt count as missing. "
            'Write them as YYYY-MM-DD, or set order = "day-first" or "month-first" under [dates] in badgelink.toml.'
        ]
    return Dates(columns, notes)


def without_day_zero(text: Column) -> Column:
    """Cells as they were shown: 10:30:00, where a spreadsheet has put a day in 1899 before it."""
    return pc.replace_substring_regex(text, r"^(1899-12-3[01]|3[01][./]12[./]1899|12/3[01]/1899)[ T]", "")


def _order(days: set[str]) -> DateOrder | None:
    found = [match for day in days if not _YEAR_FIRST.match(day) and (match := _NUMERIC.search(day))]
    lead = sum(int(match[3]) <= 12 < int(match[1]) <= 31 for match in found)
    lead -= sum(int(match[1]) <= 12 < int(match[3]) <= 31 for match in found)
    if lead:
        return "day-first" if lead > 0 else "month-first"
    return "day-first" if found and all(match[2] == "." for match in found) else None


def _day(text: str, year: int, order: DateOrder | None) -> datetime | None:
    if _SERIAL.fullmatch(text):
        return _EXCEL_DAY_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(text[:10]), UTC).replace(tzinfo=None)
    numbers = _numbers(text, order)
    if numbers is None:
        return None
    years, month, day = numbers
    # A two-digit year is the latest that is not long after the edition: 71 is a birth in 1971.
    full_year = int(years) if len(years) == 4 else year + 1 - (year + 1 - int(years)) % 100
    try:
        return datetime(full_year, month, day)
    except ValueError:
        return None


def _numbers(text: str, order: DateOrder | None) -> tuple[str, int, int] | None:
    """The year as written, the month and the day."""
    if match := _YEAR_FIRST.match(text):
        return match[1], int(match[2] or match[4]), int(match[3] or match[5])
    if match := _NUMERIC.search(text):
        first, second = int(match[1]), int(match[3])
        if first > 12 or first == second or (second <= 12 and order == "day-first"):
            return match[4], second, first
        return (match[4], first, second) if second > 12 or order == "month-first" else None
    words = re.findall("[a-z]+", plain(text))
    months = [number for word in words for number, starts in enumerate(_MONTHS, 1) if word.startswith(starts)]
    figures = sorted(re.findall("[0-9]+", text), key=lambda figure: len(figure) == 4)
    if months and len(figures) == 2 and len(figures[0]) <= 2 and len(figures[1]) in (2, 4):
        return figures[1], months[-1], int(figures[0])  # the last, since "mardi" and "martes" come before the month
    return None


def _clock(split: Column) -> Column:
    hour, minute, second = (
        pc.utf8_lpad(pc.struct_field(split, name), 1, "0").cast(pa.int64()) for name in ("hour", "minute", "second")
    )
    half = pc.ascii_lower(pc.struct_field(split, "half"))
    hour = pc.if_else(pc.and_(pc.not_equal(half, ""), pc.equal(hour, 12)), 0, hour)
    hour = pc.if_else(pc.and_(pc.equal(half, "p"), pc.less(hour, 12)), pc.add(hour, 12), hour)
    is_real = pc.and_(pc.less(hour, 24), pc.less(pc.max_element_wise(minute, second), 60))
    seconds = pc.add(pc.multiply(pc.add(pc.multiply(hour, 60), minute), 60), second)
    return pc.if_else(is_real, seconds, None).cast(pa.duration("s"))
