"""Two things that are often done to an Arrow table, and that pyarrow has no one call for."""

from collections.abc import Iterable, Sequence

import pyarrow as pa


def from_rows(rows: Iterable[Sequence[object]], schema: pa.Schema) -> pa.Table:
    """A table of these rows, each with its values in the schema's order. There may be none."""
    columns = list(zip(*rows, strict=True))
    return pa.table(columns, schema=schema) if columns else schema.empty_table()


def with_columns(table: pa.Table, **columns: object) -> pa.Table:
    """The table with other values in these columns, which keep their place and their type."""
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns, schema=table.schema)
