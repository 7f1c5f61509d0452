"""The Arrow shape of the tables that intake hands over, taken from their pandera models."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from badgelink.assets.schemas.exports import LOADED
from badgelink.assets.schemas.tables import arrow_schema

SCHEMAS = {model.Config.name: arrow_schema(model.to_schema()) for model in LOADED}


def table_of(name: str, size: int, columns: Mapping[str, Any], constants: Mapping[str, str | None]) -> pa.Table:
    """A declared table from the columns at hand. The rest hold their constant, or null."""
    schema = SCHEMAS[name]
    blanks = {kind: pa.nulls(size, kind) for kind in set(schema.types)}

    def column(field: pa.Field) -> Any:
        if field.name in columns:
            return columns[field.name]
        return pa.repeat(constants[field.name], size) if field.name in constants else blanks[field.type]

    return pa.table({field.name: column(field) for field in schema}, schema=schema)
