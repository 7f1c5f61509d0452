"""A file in any of the forms that users save, as columns of tidy text."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake import limits
from badgelink.assets.intake.cells import Column, filled, longest, mask, tidy
from badgelink.assets.intake.editions import SUFFIXES
from badgelink.assets.intake.grid import Knows, Sheet
from badgelink.assets.intake.vocabulary import fold

OVERFULL = "more cells than headings"


def open_sheet(path: Path, knows: Knows, code_page: str | None = None) -> Sheet:
    """The file's list, without its title and its empty rows. `code_page` is for text that is not Unicode."""
    return tidied(path, as_saved(path, knows, code_page))


def tidied(path: Path, sheet: Sheet) -> Sheet:
    """The sheet with tidy cells, and without its empty rows. `path` names it in errors."""
    if not any(sheet.headings):
        raise BadgelinkError(f"{path} is empty, or its first {limits.HEADER_ROWS} rows are. Replace it, or remove it.")
    for column in sheet.columns:
        _check_lengths(path, sheet, column)
    columns = [tidy(column) for column in sheet.columns]
    has_value = filled(columns, len(sheet.lines))
    if sheet.overfull_lines:
        has_value[sheet.lines.searchsorted(sheet.overfull_lines)] = True
    if has_value.all():
        return replace(sheet, columns=columns)
    return replace(sheet, columns=[column.filter(has_value) for column in columns], lines=sheet.lines[has_value])


def read_sheet(path: Path, expected: Collection[str] = (), line_column: str | None = None) -> pa.Table:
    """A filled-in sheet as text, under its headings as found.

    The `expected` headings help to find the list. `line_column` names a column to add, with each row's line.
    """
    keys = {fold(heading) for heading in expected}
    sheet = open_sheet(path, lambda cell: fold(cell) in keys)
    refuse_overfull(path, sheet)
    table = pa.table(sheet.columns, names=sheet.headings)
    return table.append_column(line_column, pa.array(sheet.lines)) if line_column else table


def refuse_overfull(path: Path, sheet: Sheet) -> None:
    if sheet.overfull_lines:
        raise BadgelinkError(
            f"{path}, line {sheet.overfull_lines[0]}: {OVERFULL}. Put any text with a separator in quotes."
        )


def as_saved(path: Path, knows: Knows, code_page: str | None) -> Sheet:
    """The file's list, with every cell as it was typed."""
    limits.check_size(path, path.stat().st_size)
    # Each form's library is slow to import, and most portfolios need only one.
    match path.suffix.lower():
        case ".csv" | ".tsv":
            from badgelink.assets.intake.delimited import read_delimited

            return read_delimited(path, knows, code_page)
        case ".xlsx":
            from badgelink.assets.intake.workbooks import read_workbook

            return read_workbook(path, knows)
        case ".parquet":
            from badgelink.assets.intake.parquet import read_parquet

            return read_parquet(path)
    raise BadgelinkError(f"{path} is not in a form that can be read. Save it as one of {', '.join(SUFFIXES)}.")


def _check_lengths(path: Path, sheet: Sheet, column: Column) -> None:
    if longest(column) > limits.CELL_CHARACTERS:
        lines = sheet.lines[mask(pc.greater(pc.utf8_length(column), limits.CELL_CHARACTERS))]
        if lines.size:
            raise limits.long_cell(path, lines[0])
