"""Tables as files that people open in a spreadsheet, where a company called `=cmd|...` must stay a name."""

import codecs
from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.files import replacing

ROWS_PER_SHEET = 1_048_575  # Excel's limit, less the headings
_FORMULA_START = r"[\t\r\n]|\s*[=+\-@＝＋－＠]"
_NUMBER = r"^[+-][0-9 ().,/-]*$"
_E164 = r"^\+[1-9][0-9]{6,14}$"
_WORKBOOK_OPTIONS = {
    "constant_memory": True,
    "default_date_format": "yyyy-mm-dd hh:mm",
    "nan_inf_to_errors": True,
    "remove_timezone": True,
    "use_zip64": True,
}


def write_sheet(table: pa.Table, path: Path) -> None:
    """Write one table as CSV or xlsx, whichever the file's name says."""
    match path.suffix.lower():
        case ".csv":
            write_csv(table, path)
        case ".xlsx":
            write_workbook({"Sheet1": table}, path)
        case _:
            raise BadgelinkError(f"{path}: a sheet's name must end in .csv or .xlsx.")


def write_csv(table: pa.Table, path: Path, *, bare_numbers: bool = False) -> None:
    """CSV has no types, so text that would start a formula gets an apostrophe in front. A `.tsv` file has tabs.

    A phone number in E.164 is spared, as there is nothing in it to run. So are other phone numbers and negative
    amounts, with `bare_numbers`.
    """
    columns = [_guarded(column, _NUMBER if bare_numbers else _E164) for column in _flat(table).columns]
    options = pyarrow.csv.WriteOptions(delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
    headings = _guarded(pa.chunked_array([table.column_names], pa.string()), _E164).to_pylist()
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(codecs.BOM_UTF8)  # without it Excel reads the file in the local code page
        pyarrow.csv.write_csv(pa.table(columns, names=headings), file, options)


def write_workbook(sheets: Mapping[str, pa.Table], path: Path) -> None:
    """One worksheet per table. A table that is too long for one goes on in `name 2`, `name 3` and so on."""
    try:
        with replacing(path) as draft, xlsxwriter.Workbook(draft, _WORKBOOK_OPTIONS | {"tmpdir": draft.parent}) as book:
            for name, table in sheets.items():
                for part, start in enumerate(range(0, max(table.num_rows, 1), ROWS_PER_SHEET), start=1):
                    _add_sheet(book, name if part == 1 else f"{name} {part}", _flat(table.slice(start, ROWS_PER_SHEET)))
    except FileCreateError as error:
        raise BadgelinkError(f"{path} cannot be written: {error}") from error


def _add_sheet(book: xlsxwriter.Workbook, name: str, table: pa.Table) -> None:
    sheet = book.add_worksheet(name)
    heading = book.add_format({"bold": True, "bg_color": "#e8edf2", "bottom": 1})
    for index, title in enumerate(table.column_names):
        sample = [title, *table[index].slice(0, 200).to_pylist()]
        sheet.set_column(index, index, min(60, 3 + max(len(str(value)) for value in sample)))
        sheet.write_string(0, index, title, heading)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, table.num_rows, table.num_columns - 1)
    # `write` guesses at formulas and links, so text never goes through it.
    writers = [sheet.write_string if _is_text(column.type) else sheet.write for column in table.columns]
    batches = (batch.columns for batch in table.to_batches(10_000))  # by position, as headings may repeat
    rows = (row for batch in batches for row in zip(*(c.to_pylist() for c in batch), strict=True))
    for number, row in enumerate(rows, start=1):
        for index, value in enumerate(row):
            if value is not None:
                writers[index](number, index, value)


def _is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def _guarded(column: pa.ChunkedArray, spared: str) -> pa.ChunkedArray:
    if not _is_text(column.type):
        return column
    # Most columns have no such cell, and their few first letters show that quickly.
    firsts = pc.unique(pc.utf8_slice_codeunits(column, 0, 1))
    if not pc.any(pc.match_substring_regex(firsts, rf"\s|{_FORMULA_START}")).as_py():
        return column
    guarded = pc.replace_substring_regex(column, f"^({_FORMULA_START})", r"'\1")
    return pc.if_else(pc.match_substring_regex(column, spared), column, guarded)


def _flat(table: pa.Table) -> pa.Table:
    return pa.table([_flat_column(column) for column in table.columns], names=table.column_names)


def _flat_column(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column that fits in cells: lists are joined, and times lose the microseconds that spreadsheets cannot read."""
    if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
        return pc.binary_join(column.cast(pa.list_(pa.string())), "; ")
    if pa.types.is_dictionary(column.type) or pa.types.is_string_view(column.type):
        return column.cast(pa.string())
    if pa.types.is_timestamp(column.type):
        return column.cast(pa.timestamp("s", column.type.tz), safe=False)
    return column
