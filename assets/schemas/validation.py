"""Setting a stored table against its pandera schema.

A fault names the table, the column and the rule, and never a value: faults are printed and logged.
"""

import pandera.pyarrow as pandera
import pyarrow as pa
from duckdb import DuckDBPyConnection
from pandera.errors import SchemaError, SchemaErrorReason, SchemaErrors

_BREACHES = {
    SchemaErrorReason.SERIES_CONTAINS_NULLS: "must have a value",
    SchemaErrorReason.SERIES_CONTAINS_DUPLICATES: "must be unique",
    SchemaErrorReason.DUPLICATES: "must be unique together",
}
_RULES = {"isin": "one of", "greater_than_or_equal_to": "at least", "less_than_or_equal_to": "at most"}


def table_faults(db: DuckDBPyConnection, schema: pandera.DataFrameSchema) -> list[str]:
    """What is wrong with the table that the schema names. Empty if nothing is."""
    table = db.table(str(schema.name))
    # Only the columns that have rules are read: the others hold most of the bytes, and only their types matter.
    ruled = [
        name
        for name, column in schema.columns.items()
        if column.checks or column.unique or not column.nullable or name in (schema.unique or ())
    ]
    shape = table.limit(0).to_arrow_table().schema
    read = table.select(", ".join(f'"{name}"' for name in shape.names if name in ruled) or "true").to_arrow_table()
    blanks = {kind: pa.nulls(len(read), kind) for kind in {field.type for field in shape if field.name not in ruled}}
    columns = {field.name: read[field.name] if field.name in ruled else blanks[field.type] for field in shape}
    return faults(schema, pa.table(columns))


def faults(schema: pandera.DataFrameSchema, rows: pa.Table) -> list[str]:
    try:
        schema.validate(rows, lazy=True)
    except SchemaErrors as errors:
        return [f"{schema.name}: {_fault(schema, error)}" for error in errors.schema_errors]
    return []


def rule_in_words(check: pandera.Check) -> str:
    """Such as "at least 0"."""
    [limit] = (check.statistics or {}).values()
    return f"{_RULES[str(check.name)]} {', '.join(f'`{value}`' for value in limit) if check.name == 'isin' else limit}"


def _fault(schema: pandera.DataFrameSchema, error: SchemaError) -> str:
    cases = error.failure_cases
    count = f" (cases: {len(cases):,})" if isinstance(cases, pa.Table) else ""
    if error.reason_code in _BREACHES:
        columns = schema.unique if error.reason_code == SchemaErrorReason.DUPLICATES else [error.schema.name]
        return f"{', '.join(columns or [])} {_BREACHES[error.reason_code]}{count}"
    if isinstance(error.check, pandera.Check) and error.check.name in _RULES:
        return f"{error.schema.name} must be {rule_in_words(error.check)}{count}"
    if isinstance(error.check, pandera.Check):
        return f'"{error.schema.name}" {error.check.error}'
    return str(error).splitlines()[0]  # about the columns and their types, which hold no data
