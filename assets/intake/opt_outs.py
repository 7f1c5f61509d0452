"""The lists in `opt-outs/`: people who refuse, named by an address or by a name and company."""

import re
from pathlib import Path

import pyarrow as pa

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.fields import NAMES
from badgelink.assets.intake.editions import SourceFile, opt_out_files
from badgelink.assets.intake.grid import Sheet
from badgelink.assets.intake.sheets import open_sheet
from badgelink.assets.intake.vocabulary import Meaning, fold, meanings
from badgelink.assets.settings import Settings

_FIELDS = (*NAMES, "company")
_LISTED = pa.schema(
    {"source_file": pa.string(), "source_line": pa.int32()} | dict.fromkeys(("email", *_FIELDS), pa.string())
)
_SEPARATOR = re.compile(r"[;,\n]")


def read_opt_outs(data: Path, settings: Settings) -> pa.Table:
    """A row for each address and each name in the lists. A list that cannot be read is an error, and never skipped."""
    return pa.Table.from_pylist([row for file in opt_out_files(data) for row in _rows(file, settings)], _LISTED)


def _rows(file: SourceFile, settings: Settings) -> list[dict[str, object]]:
    known = meanings("registrations")
    sheet = open_sheet(file.path, lambda cell: fold(cell) in known, settings.encoding_for(file.name))
    if sheet.overfull_lines:
        raise BadgelinkError(f"{file.path}, line {sheet.overfull_lines[0]}: more cells than headings. Add a heading.")
    lines, columns = sheet.lines.tolist(), [column.to_pylist() for column in sheet.columns]
    found = [(known[key], place) for place, heading in enumerate(sheet.headings) if (key := fold(heading)) in known]
    best = {meaning.field: columns[place] for meaning, place in sorted(found, reverse=True)}
    rows: list[dict[str, object]] = [
        {"source_line": line, **{field: reading[field][n] for field in _FIELDS if field in reading}}
        for reading in _readings(best)
        for n, line in enumerate(lines)
        if any(reading[field][n] for field in NAMES if field in reading)
    ]
    rows += [{"source_line": line, "email": address} for line, address in _addresses(sheet, found)]
    if idle := set(lines) - {row["source_line"] for row in rows}:
        raise BadgelinkError(
            f"{file.path}, line {min(idle)} names nobody. Each line of an opt-out list needs an email address, or a "
            "name under a heading that says so."
        )
    return [row | {"source_file": file.name} for row in rows]


def _readings(columns: dict[str, list]) -> list[dict[str, list]]:
    """A column headed `Name` may hold the whole name, or the part that the column beside it lacks. Both are tried."""
    missing = [part for part in ("first_name", "last_name") if part not in columns]
    if "name" not in columns or not missing:
        return [columns]
    whole = {field: columns[field] for field in columns.keys() & {"company"}} | {"full_name": columns["name"]}
    return [whole] if missing[1:] else [whole, columns | {missing[0]: columns["name"]}]


def _addresses(sheet: Sheet, found: list[tuple[Meaning, int]]) -> list[tuple[int, str]]:
    """Those in the columns that are headed as email or, if none is, anywhere. A list may have no headings at all."""
    places = [place for meaning, place in found if meaning.field == "email"] or range(len(sheet.columns))
    cells = [(1, sheet.headings[place]) for place in places]
    cells += [
        each for place in places for each in zip(sheet.lines.tolist(), sheet.columns[place].to_pylist(), strict=True)
    ]
    return [(line, part.strip()) for line, cell in cells for part in _SEPARATOR.split(cell or "") if "@" in part]
