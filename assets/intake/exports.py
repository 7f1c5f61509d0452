"""One export as rows of registrations or scans, with an account of the rows that were set aside."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.intake import values
from badgelink.assets.intake.cells import Column, without
from badgelink.assets.intake.columns import Layout, Wishes, understand
from badgelink.assets.intake.dates import read_dates
from badgelink.assets.intake.editions import Edition, SourceFile
from badgelink.assets.intake.fields import NAMES, REGISTRATION_FIELDS, SCAN_FIELDS
from badgelink.assets.intake.grid import Sheet
from badgelink.assets.intake.rejects import find_rejects
from badgelink.assets.intake.sheets import open_sheet
from badgelink.assets.intake.standing import read_standing
from badgelink.assets.intake.tables import table_of
from badgelink.assets.intake.vocabulary import fold, folded, meanings
from badgelink.assets.settings import Settings

_CODES = ("registration_id", "scan_id", "badge_id", "postcode", "consent", "refusal")
_TIMES = ("registered_at", "checked_in_at", "scanned_at")
_SHORTEST_PHONE = 7


@dataclass(frozen=True)
class Export:
    rows: pa.Table  # ids are as the file gave them, and may be missing or repeated
    rejects: dict[int, str]  # the reason for each line that was set aside
    rows_read: int
    columns_read: str
    columns_ignored: str
    notes: list[str]


def read_export(edition: Edition, file: SourceFile, settings: Settings) -> Export:
    wishes = _wishes(edition, file, settings)
    named = folded([*wishes.named.values(), *wishes.extras])
    known = meanings(file.kind).keys() | named
    sheet = open_sheet(file.path, lambda cell: fold(cell) in known, settings.encoding_for(file.name))
    layout = understand(file.path, sheet, file.kind, wishes)
    size = len(sheet.lines)
    fields = _fields(sheet, layout)
    extras = {
        heading: (values.code if settings.extra[heading] == "identifier" else values.text)(sheet.columns[index])
        for heading, index in layout.extras.items()
    }
    standing, notes = read_standing(fields, size) if file.kind == "registrations" else ({}, [])
    notes += _read_times(sheet, layout, fields, extras, edition, settings)
    columns = fields | standing | {"source_line": sheet.lines}
    if wishes.extras:
        blank = pa.chunked_array([pa.nulls(size, pa.string())])
        columns["extras"] = values.as_list([extras.get(heading, blank) for heading in sorted(wishes.extras)])
    place = {"show": edition.show, "edition": edition.name, "source_file": file.name, "exhibitor": file.exhibitor}
    rows = table_of(f"raw_{file.kind}", size, columns, place)
    telling = [column for heading, column in extras.items() if settings.extra[heading] != "category"]
    names = [fields[name] for name in NAMES if name in fields]
    reasons = find_rejects(file.path, sheet, names, _clues(fields, telling, file.kind))
    return Export(
        rows.take(np.delete(np.arange(size), list(reasons))) if reasons else rows,
        {int(sheet.lines[index]): reason for index, reason in reasons.items()},
        size,
        *_describe(sheet, layout),
        [*sheet.notes, *layout.notes, *notes] if size else ["It has headings and no rows."],
    )


def _wishes(edition: Edition, file: SourceFile, settings: Settings) -> Wishes:
    own = SCAN_FIELDS if file.kind == "scans" else REGISTRATION_FIELDS
    named = {field: name for field, name in settings.columns_for(edition.show, edition.name).items() if field in own}
    extras = () if file.kind == "scans" else tuple(settings.extra)
    return Wishes(named, extras, f'[columns."{edition.show}"."{edition.name}"]')


def _fields(sheet: Sheet, layout: Layout) -> dict[str, Column]:
    fields = {
        field: (values.code if field in _CODES else values.text)(sheet.columns[indexes[0]])
        for field, indexes in layout.fields.items()
        if field != "phone"
    }
    if "phone" in layout.fields:
        fields["phone"] = values.phone([sheet.columns[index] for index in layout.fields["phone"]])
    if "last_name" in fields:
        prefix, second = fields.get("surname_prefix"), fields.get("second_surname")
        fields["last_name"] = values.surname(prefix, fields["last_name"], second)
    return fields


def _read_times(
    sheet: Sheet,
    layout: Layout,
    fields: dict[str, Column],
    extras: dict[str, Column],
    edition: Edition,
    settings: Settings,
) -> list[str]:
    """Replace the text of each date column with what it says, and return the notes."""
    headings = {field: sheet.headings[layout.fields[field][0]] for field in _TIMES if field in fields}
    texts = {heading: fields[field] for field, heading in headings.items()}
    if "checked_in" in fields and "checked_in_at" not in fields:  # which may hold times instead of a yes or a no
        heading = headings["checked_in_at"] = sheet.headings[layout.fields["checked_in"][0]]
        texts[heading] = without(
            fields["checked_in"], pc.invert(pc.match_substring_regex(fields["checked_in"], r"\d\d"))
        )
    days = [heading for heading in extras if settings.extra[heading] == "date"]
    dates = read_dates(texts | {heading: extras[heading] for heading in days}, edition.year, settings.dates.order)
    fields |= {field: dates.columns[heading] for field, heading in headings.items()}
    extras |= {heading: dates.columns[heading].cast(pa.date32()).cast(pa.string()) for heading in days}
    return dates.notes


def _clues(fields: dict[str, Column], extras: list[Column], kind: str) -> Iterator[Column]:
    """What can stand in for a name. A stray figure in one of these columns cannot."""
    yield from extras
    if "email" in fields:
        yield without(fields["email"], pc.invert(pc.match_substring(fields["email"], "@")))
    if "phone" in fields:
        yield without(fields["phone"], pc.less(pc.binary_length(fields["phone"]), _SHORTEST_PHONE))
    if kind == "scans" and "badge_id" in fields:
        yield fields["badge_id"]


def _describe(sheet: Sheet, layout: Layout) -> tuple[str, str]:
    uses = [(index, field) for field, indexes in layout.fields.items() for index in indexes]
    uses += [(index, "extra") for index in layout.extras.values()]
    used = {index for index, _ in uses}
    ignored = [heading for index, heading in enumerate(sheet.headings) if heading and index not in used]
    return ", ".join(f"{sheet.headings[index]} -> {use}" for index, use in sorted(uses)), ", ".join(ignored)
