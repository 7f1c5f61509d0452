"""A dbt model's contract as a pandera schema, so that dbt's tables are checked and described as Python's are."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import pandera.pyarrow as pandera
import pyarrow as pa

from badgelink.assets.warehouse import connect


def schema_of(node: Mapping[str, Any]) -> pandera.DataFrameSchema:
    """The schema of a model or a seed in dbt's manifest.

    Under `meta`, a column may say `required`, `unique`, `values`, `min` and `max`, and a model `key`, `private`
    and `open`, which allows further columns.
    """
    meta = node["config"]["meta"]
    return pandera.DataFrameSchema(
        {name: _column(column) for name, column in node["columns"].items()},
        name=node["name"],
        description=node["description"],
        unique=meta.get("key"),
        strict=not meta.get("open"),
        metadata=meta,
    )


def _column(column: Mapping[str, Any]) -> pandera.Column:
    rules = column["config"]["meta"]
    checks: dict[str, Any] = {"values": pandera.Check.isin, "min": pandera.Check.ge, "max": pandera.Check.le}
    return pandera.Column(
        _arrow_type(column["data_type"]),
        checks=[check(rules[rule]) for rule, check in checks.items() if rule in rules],
        nullable=not rules.get("required"),
        unique=rules.get("unique", False),
        description=column["description"],
    )


@cache
def _arrow_type(sql_type: str) -> pa.DataType:
    with connect() as db:
        return db.sql(f"select null::{sql_type}").to_arrow_table().schema.types[0]
