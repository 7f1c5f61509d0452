"""The table reference of the manual: `python -m badgelink.assets.pipeline.reference > docs/tables.md`."""

from badgelink.assets.pipeline.stages import stages
from badgelink.assets.pipeline.tables import Column, Table, declared_tables

OPENING = """\
# Tables

The tables of `badgelink.duckdb`, all in schema `main`, in the order that a run builds them. Every run checks the
types and rules given here. `show` is a reserved word in DuckDB, so write it as `"show"` in a query.

<!-- Made from the dbt project's YAML: python -m badgelink.assets.pipeline.reference > docs/tables.md -->
"""


def table_reference() -> str:
    tables = [declared_tables().get(name) for stage in stages() for name in stage.assets]
    published = [table for table in tables if table and not table.is_raw]
    contents = ", ".join(f"[{table.name}](#{table.name})" for table in published)
    return "\n".join([OPENING, f"{contents}\n", *map(_section, published)])


def _section(table: Table) -> str:
    key = f" Key: {', '.join(f'`{name}`' for name in table.key)}." if table.key else ""
    heading = [f"## {table.name}", "", _line(table.description) + key, ""]
    rows = [f"| `{each.name}` | {each.type} | {_line(each.description)} | {_rules(each)} |" for each in table.columns]
    return "\n".join([*heading, "| Column | Type | Meaning | Rules |", "|---|---|---|---|", *rows, ""])


def _rules(column: Column) -> str:
    words = {"required": "required", "unique": "unique", "min": "at least {}", "max": "at most {}", "values": "{}"}
    rules = {**column.rules, "values": " or ".join(f"`{value}`" for value in column.rules.get("values", ()))}
    return ", ".join(word.format(rules[rule]) for rule, word in words.items() if rule in column.rules)


def _line(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|").replace("<", "&lt;")


if __name__ == "__main__":
    print(table_reference(), end="")
