"""The user's own rows with our columns beside them, and the file that they go back in."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.files import replacing
from badgelink.assets.intake.editions import SUFFIXES
from badgelink.assets.reports.sheets import write_csv, write_workbook
from badgelink.assets.text import listed


def stacked(tables: Sequence[pa.Table]) -> pa.Table:
    """One table under another. Columns with one heading line up, and where their types differ they become text."""
    columns: dict[tuple[str, int], dict[int, pa.ChunkedArray]] = {}
    for number, table in enumerate(tables):
        seen: Counter[str] = Counter()
        for heading, column in zip(table.column_names, table.columns, strict=True):
            seen[heading] += 1
            columns.setdefault((heading, seen[heading]), {})[number] = column

    def joined(parts: Mapping[int, pa.ChunkedArray]) -> pa.ChunkedArray:
        kinds = {part.type for part in parts.values()}
        kind = kinds.pop() if len(kinds) == 1 else pa.string()
        blanks = [pa.chunked_array([pa.nulls(len(table), kind)]) for table in tables]
        pieces = (parts.get(number, blank).cast(kind) for number, blank in enumerate(blanks))
        return pa.chunked_array([chunk for piece in pieces for chunk in piece.chunks], kind)

    return pa.table([joined(parts) for parts in columns.values()], names=[heading for heading, _ in columns])


def beside(own: pa.Table, added: pa.Table) -> pa.Table:
    """`own` and then `added`. A column of the user's that has one of our names becomes `original_<name>`."""

    def renamed(heading: str) -> str:
        while heading in own.column_names or heading in added.column_names:
            heading = f"original_{heading}"
        return heading

    headings = [renamed(heading) if heading in added.column_names else heading for heading in own.column_names]
    return pa.table([*own.columns, *added.columns], names=[*headings, *added.column_names])


def check_destination(path: Path, inputs: Iterable[Path]) -> None:
    if path.suffix.lower() not in SUFFIXES or path.is_dir():
        raise BadgelinkError(f"{path} cannot take the result. Name a file that ends in {listed(SUFFIXES, 'or')}.")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise BadgelinkError(f"{path} is the list that is being read, and is never overwritten. Name another file.")


def write(sheets: Mapping[str, pa.Table], path: Path, inputs: Iterable[Path]) -> None:
    """A workbook takes every sheet, and any other format the first."""
    check_destination(path, inputs)
    rows = next(iter(sheets.values()))
    if path.suffix.lower() != ".parquet" and (nested := [f.name for f in rows.schema if pa.types.is_struct(f.type)]):
        raise BadgelinkError(f"{path} has no cells for the structures in {listed(nested)}. Write a .parquet file.")
    match path.suffix.lower():
        case ".xlsx":
            write_workbook(sheets, path)
        case ".parquet":
            with replacing(path) as draft:
                pq.write_table(rows, draft)
        case _:
            write_csv(rows, path, bare_numbers=True)
