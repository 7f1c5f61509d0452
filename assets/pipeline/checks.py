"""Every table is checked against its declaration before anything is built on it.

A fault names the table, the column and the rule, and never a value: faults are printed and logged.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import duckdb
import pandera.pyarrow as pandera
import pyarrow as pa
from pandera.errors import SchemaError, SchemaErrorReason, SchemaErrors

from badgelink.assets.pipeline.tables import Column, Table

BREACHES = {
    SchemaErrorReason.SERIES_CONTAINS_NULLS: "must have a value",
    SchemaErrorReason.SERIES_CONTAINS_DUPLICATES: "must be unique",
    SchemaErrorReason.DUPLICATES: "must be unique together",
}

ACCOUNTS = """
with files as (
    select "show", edition, kind, sum(rows_read - rows_rejected) as expected from source_files group by all
),
results as (
    select "show", edition, 'registrations' as kind, count(*) as found from registration_people group by all
    union all
    select "show", edition, 'scans' as kind, count(*) as found from scan_matches group by all
)
select (coalesce(expected, 0) - coalesce(found, 0))::bigint as lost
from files full join results using ("show", edition, kind)
"""


@dataclass(frozen=True)
class Finding:
    faults: list[str]
    rows: int | None = None


def check_table(db: duckdb.DuckDBPyConnection, table: Table) -> Finding:
    relation = db.table(table.name)
    if faults := list(_shape_faults(db, table, dict(zip(relation.columns, relation.types, strict=True)))):
        return Finding(faults)
    # Only the columns that have rules are read: the others hold most of the bytes.
    ruled = [column for column in table.columns if column.rules or column.name in table.key] or table.columns[:1]
    rows = relation.select(", ".join(map(_readable, ruled))).to_arrow_table()
    schema = pandera.DataFrameSchema({column.name: _rules(column) for column in ruled}, unique=table.key or None)
    return Finding(_validate(table.name, schema, rows), len(rows))


def check_accounts(db: duckdb.DuckDBPyConnection) -> Finding:
    """No row of any edition may be lost, or gained, between the files and the results."""
    none = pandera.Check.eq(0, error="must be 0: the rows accepted from an edition's files differ from its results")
    schema = pandera.DataFrameSchema({"lost": pandera.Column(checks=none)})
    return Finding(_validate("report", schema, db.sql(ACCOUNTS).to_arrow_table()))


def _validate(name: str, schema: pandera.DataFrameSchema, rows: pa.Table) -> list[str]:
    try:
        schema.validate(rows, lazy=True)
    except SchemaErrors as errors:
        return [_fault(name, schema, error) for error in errors.schema_errors]
    return []


def _shape_faults(db: duckdb.DuckDBPyConnection, table: Table, found: dict[str, object]) -> Iterator[str]:
    for column in table.columns:
        type_ = found.pop(column.name, None)
        if type_ is None:
            yield f"{table.name}: {column.name} is missing"
        elif type_ != db.sqltype(column.type):
            yield f"{table.name}: {column.name} must be {column.type}, and is {str(type_).lower()}"
    if found and not table.is_open:
        yield f"{table.name}: {', '.join(found)} is not declared"


def _readable(column: Column) -> str:
    # pandera has no decimal type for Arrow.
    return f'"{column.name}"::double as "{column.name}"' if "decimal" in column.type.lower() else f'"{column.name}"'


def _rules(column: Column) -> pandera.Column:
    rules = column.rules
    checks = []
    if "values" in rules:
        checks.append(pandera.Check.isin(rules["values"], error=f"must be one of {rules['values']}"))
    if "min" in rules:
        checks.append(pandera.Check.ge(rules["min"], error=f"must be at least {rules['min']}"))
    if "max" in rules:
        checks.append(pandera.Check.le(rules["max"], error=f"must be at most {rules['max']}"))
    return pandera.Column(checks=checks, nullable=not rules.get("required"), unique=rules.get("unique", False))


def _fault(name: str, schema: pandera.DataFrameSchema, error: SchemaError) -> str:
    is_key = error.reason_code == SchemaErrorReason.DUPLICATES
    columns = ", ".join(schema.unique or []) if is_key else error.schema.name
    rule = BREACHES.get(error.reason_code) or getattr(error.check, "error", error.check)
    cases = error.failure_cases
    count = f" (cases: {len(cases):,})" if isinstance(cases, pa.Table) else ""
    return f"{name}: {columns} {rule}{count}" if columns else f"{name}: {rule}{count}"
