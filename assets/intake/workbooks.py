"""Excel workbooks, where the list may lie on any sheet, behind a cover or a summary."""

import re
import zipfile
import zlib
from pathlib import Path

import fastexcel
import numpy as np
import pyarrow as pa
from xlsxwriter.utility import xl_cell_to_rowcol

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake import limits
from badgelink.assets.intake.grid import CONVINCING, Header, Knows, Sheet, find_header

_LAST_CELL = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3}\d{1,7})"')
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
            if "worksheets/" in name:
                with archive.open(name) as sheet:
                    last = _LAST_CELL.search(sheet.read(4096))
                row, column = xl_cell_to_rowcol(last[1].decode()) if last else (0, 0)
                limits.check_area(path, (row + 1) * (column + 1))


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
