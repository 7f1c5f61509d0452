"""What all of badgelink's assets share: their keys, what the UI shows of them, and their entries in the ledger."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import dagster as dg
import pandera.pyarrow as pandera

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.linkage.arrays.columns import Tables
from badgelink.assets.schemas.tables import Table, sql_types
from badgelink.assets.text import listed
from badgelink.assets.working.failures import explaining_shortages, for_the_log
from badgelink.assets.working.inputs import EXPORTS, input_versions
from badgelink.assets.working.ledger import WHOLE
from badgelink.assets.working.versions import USES, name_of, version_for
from badgelink.assets.working.work import Work

RESOURCE = "badgelink"  # a `Work`
EDITIONS = dg.DynamicPartitionsDefinition(name="badgelink_editions")
SCHEMAS: dict[str, pandera.DataFrameSchema] = {}  # of every table that an asset has declared

Result = TypeVar("Result")


def asset_key(name: str) -> dg.AssetKey:
    # The prefix keeps `people` and its like apart from the other assets of a shared deployment.
    return dg.AssetKey(["badgelink", name])


def table_asset(
    *models: type[Table], parents: Sequence[str], group: str, uses: Sequence[str] = ()
) -> Callable[[Callable[[Work], Tables]], dg.AssetsDefinition]:
    """Make Dagster assets of a function that reads the tables `parents` and gives the rows of these models, by name.

    `uses` names what else it reads, as `inputs.py` lists. Any of the assets can be materialised without the others.
    """

    def decorate(compute: Callable[[Work], Tables]) -> dg.AssetsDefinition:
        specs = [table_spec(model.to_schema(), parents, group, uses) for model in models]

        @dg.multi_asset(name=compute.__name__, specs=specs, can_subset=True, required_resource_keys={RESOURCE})
        def assets(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult]:
            yield from run_step(context, lambda work: _build(work, selected_specs(context), compute))

        return assets

    return decorate


def table_spec(
    schema: pandera.DataFrameSchema, parents: Iterable[str], group: str, uses: Sequence[str]
) -> dg.AssetSpec:
    return dg.AssetSpec(
        asset_key(str(schema.name)),
        description=schema.description,
        deps=[asset_key(parent) for parent in parents],
        group_name=group,
        kinds={"python", "duckdb"},
        skippable=True,
        metadata={**declare(schema), USES: list(uses)},
    )


def declare(schema: pandera.DataFrameSchema) -> dict[str, Any]:
    """Register a table's schema for its check, and give the metadata by which the UI shows its columns."""
    SCHEMAS[str(schema.name)] = schema
    columns = [
        dg.TableColumn(name, sql_type, column.description, dg.TableColumnConstraints(column.nullable, column.unique))
        for name, sql_type in sql_types(schema).items()
        for column in [schema.columns[name]]
    ]
    return {"dagster/column_schema": dg.TableSchema(columns)}


def selected_specs(context: dg.AssetExecutionContext) -> list[dg.AssetSpec]:
    return [spec for spec in context.assets_def.specs if spec.key in context.selected_asset_keys]


def run_step(context: Any, body: Callable[[Work], Iterable[Result]]) -> Iterator[Result]:
    """Yield a step's results. If it fails, the log gets the cause without any personal data."""
    work: Work = getattr(context.resources, RESOURCE)
    if work.is_idle:
        return
    try:
        with explaining_shortages():
            try:
                yield from body(work)
            finally:
                work.save()
        return
    except Exception as error:
        work.errors.append(error)
        work.close()  # which undoes a transaction left open
    # Raised out here, because Dagster would also log an exception that was being handled.
    raise dg.Failure(for_the_log(work.errors[-1]), allow_retries=False)


def begin(work: Work, specs: Sequence[dg.AssetSpec]) -> dict[str, str]:
    """Start building these assets. Gives the versions of the settings and decisions, taken before any is read."""
    own = {EXPORTS, *(name_of(spec.key) for spec in specs)}
    parents = {name_of(dep.asset_key) for spec in specs for dep in spec.deps}
    if missing := sorted(parents - own - work.ledger.versions.keys()):
        raise BadgelinkError(f"Not built yet: {listed(missing)}. Materialise that first, or do a `badgelink run`.")
    work.announce(str(specs[0].group_name))
    return input_versions(work, {name for spec in specs for name in spec.metadata.get(USES, ())})


def built(work: Work, spec: dg.AssetSpec, inputs: Mapping[str, str]) -> dg.MaterializeResult:
    """Enter a table that was written whole in the ledger, and give its materialisation."""
    name = name_of(spec.key)
    work.ledger.record(name, WHOLE, version_for(spec, WHOLE, work.ledger, inputs))
    return materialisation(work, spec, {"dagster/row_count": work.count(name)})


def materialisation(work: Work, spec: dg.AssetSpec, metadata: Mapping[str, Any]) -> dg.MaterializeResult:
    version = dg.DataVersion(work.ledger.version(name_of(spec.key)))
    return dg.MaterializeResult(asset_key=spec.key, metadata=metadata, data_version=version)


def _build(work: Work, specs: Sequence[dg.AssetSpec], compute: Callable[[Work], Tables]) -> list[dg.MaterializeResult]:
    inputs = begin(work, specs)
    tables, results = compute(work), []
    for spec in specs:
        name = name_of(spec.key)
        work.write(SCHEMAS[name], tables.pop(name))  # let go of each, as they are large
        results.append(built(work, spec, inputs))
    return results
