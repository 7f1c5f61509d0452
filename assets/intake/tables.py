"""The Arrow shape of the tables that intake hands over, taken from their declaration as dbt sources."""

from importlib.resources import files

import pyarrow as pa
import yaml

_TYPES = {
    "varchar": pa.string(),
    "varchar[]": pa.list_(pa.string()),
    "integer": pa.int32(),
    "boolean": pa.bool_(),
    "timestamp": pa.timestamp("us"),
}
_DECLARATION = files("badgelink.dbt_project") / "models" / "staging" / "_intake_sources.yml"

SCHEMAS = {
    table["name"]: pa.schema([(column["name"], _TYPES[column["data_type"]]) for column in table["columns"]])
    for table in yaml.safe_load(_DECLARATION.read_text(encoding="utf-8"))["sources"][0]["tables"]
}
