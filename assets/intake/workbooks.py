"""Excel workbooks, where the list may lie on any sheet, behind a cover or a summary."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

import fastexcel
import numpy as np
import pyarrow as pa

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake import limits
from badgelink.assets.intake.grid import CONVINCING, Header, Knows, Sheet, find_header

# The column and row of a cell that holds something. One that is only formatted closes its own tag.
_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")
# Up to column CZ and row 999,999, a sheet is within the limit or very near it.
_FAR_OFF = re.compile(rb"""["'](?:[A-Za-z]{3,9}\d+|[D-Zd-z][A-Za-z]\d+|[A-Za-z]{1,2}\d{7,})["']""")
_PIECE_BYTES = 1 << 22
# A workbook with a password is not a zip archive.
_UNREADABLE = (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


def read_workbook(path: Path, knows: Knows) -> Sheet:
    try:
        _check_extent(path)
        tables = _load(path)
    except _UNREADABLE:
        raise BadgelinkError(
            f"{path} is cut off, damaged, locked with a password, or not an xlsx workbook. "
            "Export it again, or open it and save it as .xlsx with no password."
        ) from None
    if not tables:
        return Sheet([], [], np.empty(0, np.int32))
    headers = {name: _header(table, knows) for name, table in tables.items()}
    name = _choose(path, headers, {name: len(tables[name]) - header.position - 1 for name, header in headers.items()})
    header, others = headers[name], [repr(other) for other in tables if other != name]
    notes = (f"Sheet {name!r} was read, and not {', '.join(others)}.",) if others else ()
    lines = np.arange(header.position + 2, len(tables[name]) + 1, dtype=np.int32)
    return Sheet(header.headings, tables[name].slice(header.position + 1).columns, lines, notes=notes + header.notes)


def _check_extent(path: Path) -> None:
    """A small file can unpack to a great size, and one stray cell makes a sheet as large as the space up to it."""
    with zipfile.ZipFile(path) as archive:
        limits.check_size(path, sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            # The size that a sheet declares may be missing or wrong, so its cells are looked at.
            if name.endswith(".xml") and any(map(_FAR_OFF.search, _pieces(archive, name))):
                rows = columns = 0
                for cells in filter(None, map(_CELL.findall, _pieces(archive, name))):
                    rows = max(rows, *(int(row) for _, row in cells))
                    columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
                    limits.check_area(path, rows * columns)


def _pieces(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A part of the workbook, a little at a time, and never cut within a tag."""
    with archive.open(name) as part:
        rest = b""
        while piece := part.read(_PIECE_BYTES):
            whole, bracket, rest = (rest + piece).rpartition(b">")
            yield whole + bracket


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters.upper(), 0)


def _load(path: Path) -> dict[str, pa.Table]:
    """The visible sheets that hold anything, all as text, or the postcode 01234 would become a number."""
    workbook = fastexcel.read_excel(path.read_bytes())
    tables = {}
    for name in workbook.sheet_names:
        sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.visible == "visible" and sheet.width:
            limits.check_shape(path, sheet.width)
            tables[name] = pa.Table.from_batches([sheet.to_arrow()])
    return tables


def _header(table: pa.Table, knows: Knows) -> Header:
    top = table.slice(0, limits.HEADER_ROWS)
    return find_header(zip(*(column.to_pylist() for column in top.columns), strict=True), knows)


def _choose(path: Path, headers: dict[str, Header], rows: dict[str, int]) -> str:
    best = max(headers, key=lambda name: (headers[name].merit, rows[name]))
    enough = max(1, min(headers[best].known, CONVINCING))
    lists = [name for name, header in headers.items() if header.known >= enough and rows[name]]
    if len(lists) > 1:
        raise BadgelinkError(
            f"{path} has a list on each of the sheets {', '.join(map(repr, lists))}. "
            "Hide the sheets that should not be read, or save each list as a file of its own."
        )
    return lists[0] if lists else best
