"""Which columns each column of a dbt model is made from, read from the model's compiled SQL."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlglot import exp
from sqlglot.lineage import Node, lineage


def column_lineage(queries: Mapping[str, str], tables: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """By model and column, the (table, column) pairs that it is made from."""
    columns = {table["name"]: {column["name"]: "unknown" for column in table["columns"]} for table in tables}
    schema = {"badgelink": {"main": columns}}
    return {
        model: {column: _sources(node) for column, node in lineage(None, query, schema, dialect="duckdb").items()}
        for model, query in queries.items()
        if model in columns
    }


def _sources(column: Node) -> list[tuple[str, str]]:
    leaves = (node for node in column.walk() if isinstance(node.source, exp.Table))
    return sorted({(node.source.name, exp.to_column(node.name).name) for node in leaves})
