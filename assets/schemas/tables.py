"""What the pandera models have in common, and the column types that pandera lacks for Arrow."""

from functools import cache
from typing import Any

import narwhals.stable.v1 as nw
import pandera.pyarrow as pandera
import pyarrow as pa
from pandera.dtypes import immutable
from pandera.engines.narwhals_engine import DataType, Engine

from badgelink.assets.warehouse import connect

# In a model's metadata, and under `meta` in dbt: the table stays in the working database.
PRIVATE = {"private": True}

Texts: Any = pa.list_(pa.string())
Time: Any = pa.timestamp("us")


@Engine.register_dtype(equivalents=[nw.Decimal, nw.Decimal(6, 2)])
@immutable
class Bits(DataType):
    """Evidence to a hundredth of a bit. Decimals add up exactly, in any order."""

    type = nw.Decimal(6, 2)


class Table(pandera.DataFrameModel):
    """A table with exactly the columns that its model declares. The model's docstring describes it to users."""

    class Config:
        strict = True

    @classmethod
    def to_schema(cls) -> pandera.DataFrameSchema:
        schema = super().to_schema()
        schema.metadata = getattr(cls.Config, "metadata", None)  # which pandera leaves on the model
        return schema


def is_private(schema: pandera.DataFrameSchema) -> bool:
    return bool((schema.metadata or {}).get("private"))


def arrow_schema(schema: pandera.DataFrameSchema) -> pa.Schema:
    """The columns that the table always has, with their Arrow types."""
    columns = {name: column.dtype.type for name, column in schema.columns.items() if column.required}
    return nw.Schema(columns).to_arrow()


def sql_types(schema: pandera.DataFrameSchema) -> dict[str, str]:
    """The same columns, with their types as DuckDB names them."""
    return {field.name: _sql_type(field.type) for field in arrow_schema(schema)}


@cache
def _sql_type(arrow_type: pa.DataType) -> str:
    with connect() as db:
        return str(db.from_arrow(pa.schema({"column": arrow_type}).empty_table()).types[0]).lower()
