"""What Dagster shows of each asset: its description, group, columns and lineage, all from the dbt project."""

from collections.abc import Mapping, Sequence

import dagster as dg

from badgelink.assets.pipeline.build import Stage
from badgelink.assets.pipeline.stages import EXPORTS, REPORT
from badgelink.assets.pipeline.tables import Column, Table, declared_tables

EDITIONS = dg.DynamicPartitionsDefinition(name="badgelink_editions")
Sources = Sequence[Sequence[str]]  # the (table, column) pairs that a column is made from
Lineage = Mapping[str, Mapping[str, Sources]]  # by model, then by column


def asset_key(name: str) -> dg.AssetKey:
    # The prefix keeps `people` and its like apart from the other assets of a shared deployment.
    return dg.AssetKey(["badgelink", name])


def exports_spec() -> dg.AssetSpec:
    description = "The data folder: registration exports, badge scans and `badgelink.toml`. It is only ever read."
    return dg.AssetSpec(asset_key(EXPORTS), description=description, group_name="intake", kinds={"file"})


def spec_of(name: str, stage: Stage, lineage: Lineage) -> dg.AssetSpec:
    if name == REPORT:
        return _report_spec(stage)
    table, columns = declared_tables()[name], lineage.get(name, {})
    metadata: dict[str, object] = {
        "dagster/column_schema": dg.TableSchema([_column(each, columns.get(each.name, ())) for each in table.columns])
    }
    if columns:
        metadata["dagster/column_lineage"] = _column_lineage(columns)
    return dg.AssetSpec(
        asset_key(name),
        description=table.description,
        deps=[asset_key(each) for each in table.inputs or stage.inputs],
        group_name="intake" if stage.name == "inventory" else stage.name,
        kinds=_kinds(table),
        metadata=metadata,
    )


def _report_spec(stage: Stage) -> dg.AssetSpec:
    # Publishing follows the report, so it waits for every table, whether or not the report reads it.
    ends = [table.name for table in declared_tables().values() if not _is_read(table)]
    return dg.AssetSpec(
        asset_key(REPORT),
        description="`report.html`. Once it is written and checked, it is published together with the database.",
        deps=[asset_key(name) for name in sorted({*stage.inputs, *ends})],
        group_name=stage.name,
        kinds={"python"},
    )


def _is_read(table: Table) -> bool:
    return any(table.name in other.inputs for other in declared_tables().values())


def _kinds(table: Table) -> set[str]:
    return {"python" if table.source else "dbt", "parquet" if table.is_raw else "duckdb"}


def _column(column: Column, sources: Sources) -> dg.TableColumn:
    # Open-source Dagster stores column lineage but draws none, so the description gives it too.
    origin = " From " + ", ".join(f"`{table}.{name}`" for table, name in sources) + "." if sources else ""
    constraints = dg.TableColumnConstraints(
        nullable=not column.rules.get("required"), unique=column.rules.get("unique", False)
    )
    return dg.TableColumn(column.name, column.type, column.description + origin, constraints)


def _column_lineage(columns: Mapping[str, Sources]) -> dg.TableColumnLineage:
    return dg.TableColumnLineage(
        {
            column: [dg.TableColumnDep(asset_key(table), name) for table, name in sources]
            for column, sources in columns.items()
        }
    )
