"""The table reference of the manual: `python -m badgelink.orchestration.reference > docs/tables.md`."""

import pandera.pyarrow as pandera

from badgelink.assets.schemas.tables import is_private, sql_types
from badgelink.assets.schemas.validation import rule_in_words
from badgelink.assets.working.steps import SCHEMAS
from badgelink.assets.working.versions import name_of
from badgelink.orchestration.staleness import in_order

OPENING = """\
# Tables

The tables of `badgelink.duckdb`, all in schema `main`, each after those that it is built from. The file opens in
DuckDB 1.4 and later, and has these descriptions as comments. Every run checks the types and rules given here.
`show` is a reserved word in DuckDB, so write it as `"show"` in a query. The [Dagster UI](dagster.md) describes the
working tables too.

<!-- Made from the pandera models and dbt contracts: python -m badgelink.orchestration.reference > docs/tables.md -->
"""


def table_reference() -> str:
    schemas = [SCHEMAS.get(name_of(spec.key)) for spec in in_order()]
    published = [schema for schema in schemas if schema and not is_private(schema)]
    contents = ", ".join(f"[{schema.name}](#{schema.name})" for schema in published)
    return "\n".join([OPENING, f"{contents}\n", *map(_section, published)])


def _section(schema: pandera.DataFrameSchema) -> str:
    key = f" Key: {', '.join(f'`{name}`' for name in schema.unique)}." if schema.unique else ""
    heading = [f"## {schema.name}", "", _line(schema.description) + key, ""]
    rows = [
        f"| `{name}` | {sql_type} | {_line(column.description)} | {_rules(column)} |"
        for name, sql_type in sql_types(schema).items()
        for column in [schema.columns[name]]
    ]
    return "\n".join([*heading, "| Column | Type | Meaning | Rules |", "|---|---|---|---|", *rows, ""])


def _rules(column: pandera.Column) -> str:
    return ", ".join(
        ["required"] * (not column.nullable) + ["unique"] * column.unique + [*map(rule_in_words, column.checks)]
    )


def _line(text: str | None) -> str:
    return " ".join((text or "").split()).replace("|", "\\|").replace("<", "&lt;")


if __name__ == "__main__":
    print(table_reference(), end="")
