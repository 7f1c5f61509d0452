"""One export as rows of registrations or scans, with an account of the rows that were set aside."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.fields import CONTACT_FIELDS, NAMES, REGISTRATION_FIELDS, SCAN_FIELDS
from badgelink.assets.intake import values
from badgelink.assets.intake.carrying import carried_columns
from badgelink.assets.intake.cells import Column, mask, without
from badgelink.assets.intake.columns import Layout, Wishes, understand
from badgelink.assets.intake.consent import Consent, read_consent
from badgelink.assets.intake.contacts import NO_QUESTIONS, contact_columns, deleted_rows
from badgelink.assets.intake.dates import read_dates, without_day_zero
from badgelink.assets.intake.editions import Edition, SourceFile
from badgelink.assets.intake.exhibitors import NO_EXHIBITOR, lists_several, named_in, own_columns
from badgelink.assets.intake.grid import Knows, Sheet
from badgelink.assets.intake.rejects import NOBODY, find_rejects
from badgelink.assets.intake.seats import seats_among
from badgelink.assets.intake.sheets import open_sheet
from badgelink.assets.intake.standing import read_standing
from badgelink.assets.intake.standing_columns import by_their_values
from badgelink.assets.intake.tables import table_of
from badgelink.assets.intake.vendors import rows_without_a_ticket
from badgelink.assets.intake.vocabulary import fold, folded, meanings, sense_of
from badgelink.assets.settings import ConsentKind, Settings

_CODES = ("registration_id", "scan_id", "badge_id", "postcode", "exhibitor_id")
_TIMES = ("registered_at", "created_at", "checked_in_at", "scanned_at")
_ALSO_OWN = ("stand", "exhibitor_id", "scanned_at")
_SHORTEST_PHONE = 7


@dataclass(frozen=True)
class Export:
    rows: pa.Table  # ids are as the file gave them, and may be missing or repeated
    rejects: dict[int, str]  # the reason for each line that was set aside
    rows_read: int
    columns_read: str
    columns_ignored: str
    notes: list[str]
    seats: pa.Table  # those of the registrations set aside that are tickets without a name
    exhibitor: str | None = None  # for a scan file, once it is known to be one exhibitor's


def read_export(edition: Edition, file: SourceFile, settings: Settings) -> Export:
    sheet = open_sheet(file.path, expected_headings(edition, file, settings), settings.encoding_for(file.name))
    return export_of(sheet, edition, file, settings)


def expected_headings(edition: Edition, file: SourceFile, settings: Settings) -> Knows:
    wishes = _wishes(edition, file, settings)
    known = meanings(_vocabulary(edition, file)).keys() | folded(
        [*wishes.named.values(), *wishes.extras, *settings.consent]
    )
    # "Attended" is as often a value, and would make a row of data look like the headings.
    return lambda cell: fold(cell) in known and sense_of(cell, "statuses") not in ("checked_in", "absent")


def export_of(sheet: Sheet, edition: Edition, file: SourceFile, settings: Settings) -> Export:
    """What a tidy sheet says. A list that is in no portfolio comes with an edition whose show has no name."""
    wishes = _wishes(edition, file, settings)
    layout = understand(file.path, sheet, _vocabulary(edition, file), wishes)
    size = len(sheet.lines)
    kinds = (NO_QUESTIONS if edition.is_contacts else {}) | settings.consent
    consent = _consent(sheet, layout, wishes, kinds) if file.kind == "registrations" else Consent({}, {}, {}, [])
    is_attendance = file.kind == "registrations" and bool(edition.show) and not edition.is_contacts
    if is_attendance:
        layout = _with_standing(sheet, layout, wishes, consent)
    fields = _fields(sheet, layout)
    no_tickets = rows_without_a_ticket(sheet, fields) if is_attendance else {}
    extras = {
        heading: (values.code if settings.extra[heading] == "identifier" else values.text)(sheet.columns[index])
        for heading, index in layout.extras.items()
    }
    standing, notes = _standing(sheet, layout, fields) if file.kind == "registrations" else ({}, [])
    notes += consent.notes + _read_times(sheet, layout, fields, extras, consent, edition, settings)
    columns = fields | standing | consent.columns | {"source_line": sheet.lines}
    if edition.is_contacts:
        columns |= contact_columns(file.path, fields, consent)
    own = _own(sheet, layout) if file.kind == "scans" else {}
    if own:
        columns["own_columns"] = own_columns(_own_cells(sheet, layout, fields, own))
    carried = carried_columns(sheet, settings.carry) if file.kind == "registrations" else {}
    if carried:
        columns["carried"] = own_columns({name: values.text(sheet.columns[index]) for name, index in carried.items()})
    exhibitors = None if wishes.named.get("exhibitor") == "" else named_in(fields)
    columns["exhibitor"] = pa.nulls(size, pa.string()) if exhibitors is None else exhibitors
    if wishes.extras:
        blank = pa.chunked_array([pa.nulls(size, pa.string())])
        columns["extras"] = values.as_list([extras.get(heading, blank) for heading in sorted(wishes.extras)])
    place = {"show": edition.show, "edition": edition.name, "source_file": file.name}
    rows = table_of(f"raw_{file.kind}", size, columns, place)
    telling = [column for heading, column in extras.items() if settings.extra[heading] != "category"]
    names = [fields[name] for name in NAMES if name in fields]
    clues = _clues(fields, telling, file.kind)
    reasons = find_rejects(file.path, sheet, names or list(clues), clues) | deleted_rows(fields) | no_tickets
    if exhibitors is not None:
        reasons = _without_exhibitor(exhibitors, reasons) | reasons
    uses = _uses(layout, consent.uses | dict.fromkeys(own.values(), "own column"))
    uses += [(index, f"carry.{name}") for name, index in carried.items()]
    return Export(
        rows.take(np.delete(np.arange(size), list(reasons))) if reasons else rows,
        {int(sheet.lines[index]): reason for index, reason in reasons.items()},
        size,
        *describe(sheet, uses),
        [*sheet.notes, *layout.notes, *notes] if size else ["It has headings and no rows."],
        _seats(sheet, layout, rows, reasons) if is_attendance else rows[:0],
    )


def _vocabulary(edition: Edition, file: SourceFile) -> str:
    """The part of `headings.toml` that the file is read by."""
    return "contacts" if edition.is_contacts else file.kind


def _with_standing(sheet: Sheet, layout: Layout, wishes: Wishes, consent: Consent) -> Layout:
    """The layout with any status or check-ins that only their values give away."""
    questions = {index: use for index, use in consent.uses.items() if use != "refusal"}
    free = sorted(set(range(len(sheet.headings))) - dict(_uses(layout, questions)).keys())
    found, notes = by_their_values(sheet, free, layout.fields, wishes.named, wishes.table)
    return replace(layout, fields=layout.fields | found, notes=layout.notes + notes)


def _standing(sheet: Sheet, layout: Layout, fields: dict[str, Column]) -> tuple[dict[str, pa.Array], list[str]]:
    heading = sheet.headings[layout.fields["status"][0]] if "status" in fields else ""
    days = [sheet.columns[index] for index in layout.fields.get("checked_in_by_day", [])]
    return read_standing(fields, len(sheet.lines), heading, days)


def _seats(sheet: Sheet, layout: Layout, rows: pa.Table, reasons: dict[int, str]) -> pa.Table:
    nameless = np.array([index for index, reason in reasons.items() if reason == NOBODY], np.int64)
    named_by = next(layout.fields[field][0] for field in (*NAMES, "email") if field in layout.fields)
    return seats_among(rows.take(nameless), sheet.columns[named_by].take(nameless)) if nameless.size else rows[:0]


def _wishes(edition: Edition, file: SourceFile, settings: Settings) -> Wishes:
    own = SCAN_FIELDS if file.kind == "scans" else CONTACT_FIELDS if edition.is_contacts else REGISTRATION_FIELDS
    named = {field: name for field, name in settings.columns_for(edition.show, edition.name).items() if field in own}
    if file.kind == "scans" and fold(named.get("registration_id", "")) in meanings("scans"):
        del named["registration_id"]  # "ID" in the registrations is the scan's own number here
    extras = () if file.kind == "scans" else tuple(settings.extra)
    if not edition.show:
        return Wishes(named, extras, "[columns]", stand_ins=("email",))
    table = f'[columns."{edition.show}"."{edition.name}"]'
    return Wishes(named, extras, table, stand_ins=("email",) if edition.is_contacts else ())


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


def _consent(sheet: Sheet, layout: Layout, wishes: Wishes, kinds: dict[str, ConsentKind]) -> Consent:
    # A status is read for this too, since it may say "Opted out".
    taken = {index for field, found in layout.fields.items() if field not in ("consent", "status") for index in found}
    named: dict[str, ConsentKind] = {sheet.headings[index]: "sharing" for index in layout.fields.get("consent", [])}
    free = [index for index in range(len(sheet.headings)) if index not in taken]
    return read_consent(sheet, free, kinds | named, may_allow=wishes.named.get("consent") != "")


def _own(sheet: Sheet, layout: Layout) -> dict[str, int]:
    """The columns of a scan file that go back to the exhibitor as they came, each under a heading of its own."""
    taken = {index for field, found in layout.fields.items() if field not in _ALSO_OWN for index in found}
    own: dict[str, int] = {}
    for index, heading in enumerate(sheet.headings):
        if index not in taken and sheet.columns[index].null_count < len(sheet.lines):
            own[heading if heading and heading not in own else f"{heading or 'Column'} ({index + 1})"] = index
    return own


def _own_cells(sheet: Sheet, layout: Layout, fields: dict[str, Column], own: dict[str, int]) -> dict[str, Column]:
    cells = {heading: sheet.columns[index] for heading, index in own.items()}
    for heading, index in own.items():
        if [index] == layout.fields.get("scanned_at"):  # only what could not be read, such as a time with no date
            cells[heading] = without(cells[heading], pc.is_valid(fields["scanned_at"]))
    return {heading: without_day_zero(column) for heading, column in cells.items()}


def _without_exhibitor(exhibitors: Column, rejects: dict[int, str]) -> dict[int, str]:
    """In a file of several exhibitors, the rows that are nobody's."""
    if not lists_several(exhibitors.take(np.delete(np.arange(len(exhibitors)), list(rejects)))):
        return {}
    return dict.fromkeys(np.flatnonzero(mask(pc.is_null(exhibitors))).tolist(), NO_EXHIBITOR)


def _read_times(
    sheet: Sheet,
    layout: Layout,
    fields: dict[str, Column],
    extras: dict[str, Column],
    consent: Consent,
    edition: Edition,
    settings: Settings,
) -> list[str]:
    """Replace the text of each date column with what it says, and return the notes."""
    headings = {field: sheet.headings[layout.fields[field][0]] for field in _TIMES if field in fields}
    texts = {heading: fields[field] for field, heading in headings.items()}
    if "registered_time" in fields and "registered_at" in fields:
        texts[headings["registered_at"]] = values.dated(fields["registered_at"], fields["registered_time"])
    if arrival := next((field for field in ("checked_in_at", "joined_at", "checked_in") if field in fields), None):
        heading = headings["checked_in_at"] = sheet.headings[layout.fields[arrival][0]]
        texts[heading] = values.dated(fields[arrival])
    days = [heading for heading in extras if settings.extra[heading] == "date"]
    texts |= consent.dates | {heading: extras[heading] for heading in days}
    dates = read_dates(texts, edition.year, settings.dates.order)
    if consent.dates:
        fields["answered_at"] = pc.max_element_wise(*(dates.columns[heading] for heading in consent.dates))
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
    if kind == "scans":
        yield from (fields[field] for field in ("badge_id", "registration_id") if field in fields)


def _uses(layout: Layout, others: dict[int, str]) -> list[tuple[int, str]]:
    uses = [(index, field) for field, indexes in layout.fields.items() for index in indexes]
    uses += [(index, "extra") for index in layout.extras.values()]
    return uses + [(index, use) for index, use in others.items() if index not in dict(uses)]


def describe(sheet: Sheet, uses: list[tuple[int, str]]) -> tuple[str, str]:
    """`columns_read` and `columns_ignored`, from the index and the use of each column that was read."""
    used = {index for index, _ in uses}
    ignored = [heading for index, heading in enumerate(sheet.headings) if heading and index not in used]
    return ", ".join(f"{sheet.headings[index]} -> {use}" for index, use in sorted(uses)), ", ".join(ignored)
