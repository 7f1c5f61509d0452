"""Which column holds which field. The organiser's settings come first, and then the vocabulary."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.fields import NAMES, SETTINGS_FILE
from badgelink.assets.intake.grid import Sheet
from badgelink.assets.intake.standing import CHECK_IN_FIELDS, arrivals_in
from badgelink.assets.intake.vendors import own_meanings
from badgelink.assets.intake.vocabulary import USUAL, fold, meaning_of, sense_of

_SAMPLE = 200  # rows that are looked at where a heading alone leaves doubt
_SCAN_CLUES = ("badge_id", "registration_id", "email")  # each can stand in for a name


@dataclass(frozen=True)
class Wishes:
    """What the settings say about one file."""

    named: Mapping[str, str]  # field to heading; an empty heading turns the field off
    extras: Collection[str]
    table: str  # the table of the settings in which to correct this edition
    stand_ins: tuple[str, ...] = ()  # fields that will do where no column holds a name


@dataclass(frozen=True)
class Layout:
    # Each field's columns, the best first. Only a phone and the days of check-ins have several.
    fields: dict[str, list[int]]
    extras: dict[str, int]
    notes: list[str]


def understand(path: Path, sheet: Sheet, kind: str, wishes: Wishes) -> Layout:
    named = {field: _find(path, sheet, heading) for field, heading in wishes.named.items() if heading}
    found = {heading: _find(path, sheet, heading) for heading in wishes.extras}
    extras = {heading: index for heading, index in found.items() if index is not None}
    fields = {field: [index] for field, index in named.items() if index is not None}
    taken = {*extras.values(), *named.values()}
    notes = []
    for field, ranked in _candidates(sheet, kind, taken).items():
        if field not in fields and wishes.named.get(field) != "" and not _is_overruled(field, wishes):
            fields[field], note = _choose(path, sheet, field, ranked, wishes.table)
            notes += note
    _place_bare_name(sheet, fields, turned_off={field for field, heading in wishes.named.items() if not heading})
    if not any(name in fields for name in (*NAMES, *(_SCAN_CLUES if kind == "scans" else wishes.stand_ins))):
        scanned = " A badge number or a registration id will do for a scan." * (kind == "scans")
        raise BadgelinkError(
            f"{path} has no column that is known to hold the attendee's name. Give it a row of headings or, in "
            f'{SETTINGS_FILE} under {wishes.table}, say which: full_name = "My heading", or first_name and last_name.'
            f"{scanned}"
        )
    if kind == "registrations":
        absent = [wishes.named[field] for field in named if field not in fields]
        absent += [heading for heading in wishes.extras if heading not in extras]
        notes += [f"It has no column {heading!r}, which {SETTINGS_FILE} names." for heading in absent]
    return Layout(fields, extras, notes)


def _is_overruled(field: str, wishes: Wishes) -> bool:
    """With `checked_in_at` turned off, no other column of check-ins is read either."""
    return wishes.named.get("checked_in_at") == "" and field in CHECK_IN_FIELDS


def _find(path: Path, sheet: Sheet, heading: str) -> int | None:
    exact = [index for index, found in enumerate(sheet.headings) if found == heading]
    fitting = exact or [index for index, found in enumerate(sheet.headings) if fold(found) == fold(heading)]
    if len(fitting) > 1:
        raise BadgelinkError(f"{path} has {len(fitting)} columns headed {heading!r}. Rename all but one of them.")
    return fitting[0] if fitting else None


def _candidates(sheet: Sheet, kind: str, taken: Collection[int | None]) -> dict[str, list[tuple[tuple[int, int], int]]]:
    """The rank and index of every column that fits each field."""
    keys = [fold(heading) for heading in sheet.headings]
    own = own_meanings(keys)
    candidates = defaultdict(list)
    for index, key in enumerate(keys):
        meaning = own[index] if index in own else meaning_of(key, kind)
        if meaning and index not in taken and (meaning.rank[0] <= USUAL or _bears_out(sheet, index, meaning.field)):
            candidates[meaning.field].append((meaning.rank, index))
    return candidates


def _bears_out(sheet: Sheet, index: int, field: str) -> bool:
    """Whether a column's values fit what its vague heading suggests: `Title` may hold Mr, and `Username` no address."""
    if field not in ("job_title", "email", "checked_in"):
        return True
    sample = sheet.columns[index].drop_null()[:_SAMPLE]
    if field == "checked_in":  # "Attendance" may ask whether, or how, somebody means to come
        came, is_understood = arrivals_in(sample)
        is_a_reply = not came.any() and any(sense_of(v, "statuses") == "registered" for v in sample.to_pylist())
        return 2 * int(is_understood.sum()) >= len(sample) and not is_a_reply
    if field == "email":
        return not len(sheet.lines) or any("@" in value for value in sample.to_pylist())
    return 2 * sum(sense_of(value, "titles") is not None for value in sample.to_pylist()) <= len(sample)


def _choose(
    path: Path, sheet: Sheet, field: str, ranked: list[tuple[tuple[int, int], int]], table: str
) -> tuple[list[int], list[str]]:
    (rank, best), *rivals = sorted(ranked)
    if not rivals or field == "checked_in_by_day":
        return [best, *(index for _, index in rivals)], []
    # An empty column is no rival. An empty email of the attendee's must still keep the buyer's out.
    in_use = [pair for pair in sorted(ranked) if sheet.columns[pair[1]].null_count < len(sheet.lines)]
    if in_use and (rank[0] >= USUAL or field == "phone"):
        (rank, best), *rivals = in_use
    setting = "full_name" if field == "name" else field
    names = " and ".join(repr(sheet.headings[index]) for _, index in sorted(ranked))
    if field == "phone":
        return [best, *(index for _, index in rivals)], [f"{names} fit phone, and the first with a value was read."]
    if any(other == rank and not sheet.columns[index].equals(sheet.columns[best]) for other, index in rivals):
        raise BadgelinkError(
            f"{path}: the columns {names} each fit {setting}. Rename those that should not be read or, in "
            f'{SETTINGS_FILE} under {table}, choose one: {setting} = "{sheet.headings[best]}".'
        )
    return [best], [f"{names} fit {setting}, and {sheet.headings[best]!r} was read."]


def _place_bare_name(sheet: Sheet, fields: dict[str, list[int]], turned_off: Collection[str]) -> None:
    """`Name` is the surname beside `Vorname`, the first name beside `Surname`, and otherwise the whole name."""
    bare = fields.pop("name", None)
    if bare is None:
        return
    parts = [part for part in ("first_name", "last_name") if part in fields]
    field = "full_name"
    if len(parts) == 1 and _repeats(sheet, whole=bare[0], part=fields[parts[0]][0]):
        del fields[parts[0]]
    elif len(parts) == 1:
        field = "last_name" if parts == ["first_name"] else "first_name"
    if field not in turned_off:
        fields.setdefault(field, bare)


def _repeats(sheet: Sheet, whole: int, part: int) -> bool:
    samples = zip(*(sheet.columns[index][:_SAMPLE].to_pylist() for index in (whole, part)), strict=True)
    pairs = [(name.casefold(), piece.casefold()) for name, piece in samples if name and piece]
    return 2 * sum(piece in name and " " in name for name, piece in pairs) > len(pairs)
