"""A list that is in no portfolio, from a file or a table: read like a registration export, and kept as it came."""

import os
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from badgelink.assets.arrow import with_columns
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.cells import filled
from badgelink.assets.intake.editions import Edition, SourceFile
from badgelink.assets.intake.exports import Export, expected_headings, export_of
from badgelink.assets.intake.parquet import sheet_of
from badgelink.assets.intake.sheets import as_saved, refuse_overfull, tidied
from badgelink.assets.settings import Settings
from badgelink.assets.text import counted, printable


class ArrowStream(Protocol):
    """A table of Arrow, pandas, Polars, DuckDB or any other library that offers the Arrow interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Source = str | os.PathLike[str] | ArrowStream


@dataclass(frozen=True)
class OwnList:
    name: str
    own: pa.Table  # the user's rows and columns: a file's as text, and a table's as they are
    lines: NDArray[np.int32]  # of each of those
    export: Export

    def positions(self, rows: pa.Table) -> NDArray[np.intp]:
        """Where in `own` each of these raw rows is."""
        return self.lines.searchsorted(rows["source_line"].to_numpy())

    @property
    def account(self) -> str:
        """A few lines on how the list was read."""
        lines: dict[str, list[int]] = {}
        for line, reason in sorted(self.export.rejects.items()):
            lines.setdefault(reason, []).append(line)
        aside = [
            f"{counted(len(each), 'row')} left without a person, from line {each[0]}: {why}."
            for why, each in lines.items()
        ]
        return "\n  ".join(map(printable, [self.name, self.export.columns_read, *self.export.notes, *aside]))


def path_of(source: Source) -> Path | None:
    """The file that a source names, or None for a table."""
    return Path(source) if isinstance(source, str | os.PathLike) else None


def read_list(source: Source, settings: Settings, number: int = 1) -> OwnList:
    """Lists that are linked together each have their own `number`, and count as an edition each."""
    path = path_of(source)
    name = os.fsencode(path).decode(errors="backslashreplace") if path else f"table {number}"
    file = SourceFile(Path(name), Path(name).name, "registrations")
    edition = Edition("", f"{date.today().year}-{number}", (file,))
    if path is None:
        own = _table_of(source)
        sheet = sheet_of(own)
        lines = sheet.lines
    elif path.is_file():
        sheet = as_saved(path, expected_headings(edition, file, settings), settings.encoding_for(file.name))
        refuse_overfull(path, sheet)  # such a row could not be handed back whole
        has_value = filled(sheet.columns, len(sheet.lines))
        own, lines = pa.table(sheet.columns, names=sheet.headings).filter(has_value), sheet.lines[has_value]
    else:
        raise BadgelinkError(f"{name} is not a file. Name a list with a row for each person.")
    export = export_of(tidied(file.path, sheet), edition, file, settings)
    # Every row is answered, so a list's own ids, which may be missing or repeated, play no part.
    rows = with_columns(export.rows, registration_id=export.rows["source_line"].cast(pa.string()))
    return OwnList(name, own, lines, replace(export, rows=rows))


def with_keys(rows: pa.Table, keys: NDArray[np.integer]) -> pa.Table:
    """Raw registrations under these keys. They last for one call, as nothing is stored."""
    return with_columns(rows, registration_key=pa.array(keys, pa.int64()))


def _table_of(source: Source) -> pa.Table:
    table = pa.table(source)
    return pa.table([column.cast(_plain(column.type)) for column in table.columns], names=table.column_names)


def _plain(kind: pa.DataType) -> pa.DataType:
    """The type with ordinary text for Polars' string views, which Arrow can seldom decode or write."""
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, _plain(kind.value_type), kind.ordered)
    if pa.types.is_large_list(kind):
        return pa.large_list(_plain(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_plain(field.type)) for field in kind])
    return pa.string() if pa.types.is_string_view(kind) else kind
