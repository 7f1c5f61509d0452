"""The Arrow shape of the tables that intake hands over, taken from their declaration as dbt sources."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import pyarrow as pa
import yaml

_TYPES = {
    "varchar": pa.string(),
    "varchar[]": pa.list_(pa.string()),
    "integer": pa.int32(),
    "bigint": pa.int64(),
    "boolean": pa.bool_(),
    "timestamp": pa.timestamp("us"),
}
_DECLARATION = files("badgelink.dbt_project") / "models" / "staging" / "_intake_sources.yml"

SCHEMAS = {
    table["name"]: pa.schema([(column["name"], _TYPES[column["data_type"]]) for column in table["columns"]])
    for table in yaml.load(_DECLARATION.read_bytes(), yaml.CSafeLoader)["sources"][0]["tables"]
}


def table_of(name: str, size: int, columns: Mapping[str, Any], constants: Mapping[str, str | None]) -> pa.Table:
    """A declared table from the columns at hand. The rest hold their constant, or null."""
    schema = SCHEMAS[name]
    blanks = {kind: pa.nulls(size, kind) for kind in set(schema.types)}

    def column(field: pa.Field) -> Any:
        if field.name in columns:
            return columns[field.name]
        return pa.repeat(constants[field.name], size) if field.name in constants else blanks[field.type]

    return pa.table({field.name: column(field) for field in schema}, schema=schema)
