"""Which columns each column of a dbt model is made from, read from the model's compiled SQL."""

import json
from functools import cache

import dagster as dg
from sqlglot import exp
from sqlglot.lineage import Node, lineage

from badgelink.assets.files import replacing
from badgelink.assets.working.dbt_project import cache_folder, empty_database, run_dbt
from badgelink.assets.working.steps import SCHEMAS, asset_key
from badgelink.assets.working.versions import name_of

Sources = list[tuple[str, str]]  # the (table, column) pairs that a column is made from


def with_column_lineage(spec: dg.AssetSpec) -> dg.AssetSpec:
    """A dbt model's asset with the sources of its columns. Any other asset stays as it is."""
    if not (sources := _lineage().get(name_of(spec.key))):
        return spec

    def described(column: dg.TableColumn) -> dg.TableColumn:
        # Open-source Dagster stores column lineage but draws none, so the description gives it too.
        origin = ", ".join(f"`{table}.{name}`" for table, name in sources.get(column.name, ()))
        description = f"{column.description} From {origin}." if origin else column.description
        return dg.TableColumn(column.name, column.type, description, column.constraints)

    deps = {column: [dg.TableColumnDep(asset_key(t), name) for t, name in found] for column, found in sources.items()}
    columns = dg.TableSchema([described(column) for column in spec.metadata["dagster/column_schema"].columns])
    return spec.merge_attributes(
        metadata={"dagster/column_schema": columns, "dagster/column_lineage": dg.TableColumnLineage(deps)}
    )


@cache
def _lineage() -> dict[str, dict[str, Sources]]:
    """By model and column. Working it out takes seconds, so it is kept with the manifest."""
    path = cache_folder() / "lineage.json"
    if not path.exists():
        with empty_database() as database:
            results = run_dbt(["compile", "--select", "resource_type:model", "--full-refresh"], database)
        tables = {
            "badgelink": {"main": {name: dict.fromkeys(each.columns, "unknown") for name, each in SCHEMAS.items()}}
        }
        queries = {result.node.name: result.node.compiled_code for result in results if result.node.name in SCHEMAS}
        found = {
            model: {column: _sources(node) for column, node in lineage(None, query, tables, dialect="duckdb").items()}
            for model, query in queries.items()
        }
        with replacing(path) as draft:
            draft.write_text(json.dumps(found))
    return json.loads(path.read_bytes())


def _sources(column: Node) -> Sources:
    leaves = (node for node in column.walk() if isinstance(node.source, exp.Table) and node.source.name in SCHEMAS)
    return sorted({(node.source.name, exp.to_column(node.name).name) for node in leaves})
