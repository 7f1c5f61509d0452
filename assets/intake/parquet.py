"""Parquet files, whose typed columns become the text that a CSV file would hold."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake import limits
from badgelink.assets.intake.cells import Column
from badgelink.assets.intake.grid import Sheet


def read_parquet(path: Path) -> Sheet:
    with path.open("rb") as stream:
        try:
            file = pq.ParquetFile(stream, page_checksum_verification=True)
            about = file.metadata
            limits.check_shape(path, about.num_columns, about.num_rows)
            limits.check_size(path, sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
            table = file.read()
            table.validate(full=True)
        except (pa.ArrowException, OSError, UnicodeDecodeError):
            raise BadgelinkError(f"{path} is cut off, damaged or not a Parquet file. Export it again.") from None
    return sheet_of(table)


def sheet_of(table: pa.Table) -> Sheet:
    """A typed table as text. Its rows are numbered as if its headings were line 1."""
    headings = [" ".join(name.split()) for name in table.column_names]
    return Sheet(headings, [_text(column) for column in table.columns], np.arange(2, len(table) + 2, dtype=np.int32))


def _text(column: Column) -> Column:
    if pa.types.is_floating(column.type):
        # Whole numbers with gaps are often stored as floats, whose usual spelling would spoil a phone number.
        number = pc.if_else(pc.is_finite(column), column, None).cast(pa.float64())
        is_exact = pc.and_(pc.equal(pc.floor(number), number), pc.less(pc.abs(number), 2.0**53))
        return pc.coalesce(
            pc.if_else(is_exact, number, None).cast(pa.int64()).cast(pa.string()), number.cast(pa.string())
        )
    try:
        return column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # lists, structures and pictures are no field's value
        return pa.chunked_array([pa.nulls(len(column), pa.string())])
