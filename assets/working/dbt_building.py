"""`dbt build` on the assets and tests that a step has selected, with dbt's results as Dagster's."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import dagster as dg
import pyarrow as pa

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.linkage.arrays.memory import give_back_memory
from badgelink.assets.warehouse import memory_limit, rows_held
from badgelink.assets.working import steps
from badgelink.assets.working.dbt_project import run_dbt
from badgelink.assets.working.failures import KEPT, DbtError
from badgelink.assets.working.versions import name_of, version_for
from badgelink.assets.working.work import Work

_ONE_AT_A_TIME_FROM = 500_000  # rows. One query then keeps the cores busy, and two would share the memory

Results = dg.MaterializeResult | dg.AssetMaterialization | dg.AssetCheckResult


def build_whole(context: dg.AssetExecutionContext, work: Work) -> Iterator[Results]:
    """Build the selected models or seeds anew."""
    yield from _build(context, work, [], lambda spec: [steps.built(work, spec, {})])


def build_editions(context: dg.AssetExecutionContext, work: Work) -> Iterator[Results]:
    """Replace the rows of the run's editions in the selected incremental models.

    Editions that have left the raw tables leave these too, and a model that does not exist yet gets every edition.
    """
    tables = [name_of(key) for key in context.selected_asset_keys]
    loaded = {edition for table in tables for edition in work.ledger.editions(f"raw_{table}")}
    selected = set(context.partition_keys)  # once, as Dagster looks them up in its storage each time
    kept = loaded.intersection(*map(work.ledger.editions, tables)) - selected

    def record(spec: dg.AssetSpec) -> Iterator[Results]:
        table = name_of(spec.key)
        counts = work.count_by_edition(table)
        for edition in sorted({*loaded, *work.ledger.editions(table)} - kept):
            work.ledger.record(table, edition, version_for(spec, edition, work.ledger, {}))
            metadata = {"dagster/partition_row_count": counts.get(edition, 0)}
            if edition in selected:
                context.add_asset_metadata(metadata, spec.key, edition)
            elif edition in loaded:
                yield dg.AssetMaterialization(spec.key, partition=edition, metadata=metadata)
        yield steps.materialisation(work, spec, {"dagster/row_count": sum(counts.values())})

    _tell_dbt_to_keep(work, sorted(kept))
    try:
        yield from _build(context, work, [] if kept else ["--full-refresh"], lambda spec: list(record(spec)))
    finally:
        _tell_dbt_to_keep(work, [])  # so that dbt, run by hand, builds every edition


def _tell_dbt_to_keep(work: Work, editions: Sequence[str]) -> None:
    """In a table, because a change of --vars would make dbt parse the project again."""
    with work.showing(pa.table({"edition": pa.array(editions, pa.string())})) as rows:
        work.db.execute(f"create or replace table kept_editions as from {rows}")


def _build(
    context: dg.AssetExecutionContext,
    work: Work,
    options: Sequence[str],
    record: Callable[[dg.AssetSpec], Sequence[Results]],
) -> Iterator[Results]:
    specs = {name_of(spec.key): spec for spec in steps.selected_specs(context)}
    tests = {key.name: key for key in context.selected_asset_check_keys}
    if specs:
        steps.begin(work, list(specs.values()))
    memory = memory_limit(work.db)
    threads = ["--threads", "1"] if rows_held(work.db) > _ONE_AT_A_TIME_FROM else []
    work.close()
    give_back_memory()
    selection = ["--select", *specs, *tests, "--indirect-selection", "empty"]
    results: Any = run_dbt(["build", *selection, *options, *threads], work.warehouse.working_database, memory)
    for result in results:  # each comes after those that it depends on
        name = result.node.name
        if name in specs and result.status == "success":
            yield from record(specs[name])
        elif name in tests and result.status in ("pass", "fail"):
            key, passed = tests[name], result.status == "pass"
            if not passed:
                work.ledger.versions.pop(name_of(key.asset_key), None)  # or it could be published without its tests
            yield dg.AssetCheckResult(
                asset_key=key.asset_key, check_name=name, passed=passed, metadata={"failing rows": result.failures}
            )
    if errors := [f"{result.node.name}: {result.message}" for result in results if result.status == "error"]:
        raise DbtError("\n".join(errors))
    if failed := [result.node.name for result in results if result.status == "fail"]:
        raise BadgelinkError("\n  ".join([f"A dbt test failed. {KEPT}", *failed]))
