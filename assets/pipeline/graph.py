"""The stages as Dagster assets: one step for each stage, one asset and one blocking check for each table."""

from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg

from badgelink.assets.pipeline.build import Build, Check, Stage, explaining_shortages, for_the_log
from badgelink.assets.pipeline.checks import Finding
from badgelink.assets.pipeline.specs import EDITIONS, Lineage, asset_key, exports_spec, spec_of
from badgelink.assets.pipeline.stages import stages

RESOURCE = "badgelink"


def all_assets(lineage: Lineage) -> list[dg.AssetsDefinition | dg.AssetSpec]:
    return [exports_spec(), *(_assets_of(stage, lineage) for stage in stages())]


def _assets_of(stage: Stage, lineage: Lineage) -> dg.AssetsDefinition:
    is_partitioned = stage.name == "intake"

    @dg.multi_asset(
        name=f"badgelink_{stage.name}",
        specs=[spec_of(name, stage, lineage) for name in stage.assets],
        check_specs=[
            dg.AssetCheckSpec(check.name, asset=asset_key(check.asset), description=check.description, blocking=True)
            for check in stage.checks
        ],
        partitions_def=EDITIONS if is_partitioned else None,
        # However many editions a backfill has, they are read in one run and linked once.
        backfill_policy=dg.BackfillPolicy.single_run() if is_partitioned else None,
        required_resource_keys={RESOURCE},
    )
    def assets(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult]:
        build: Build = getattr(context.resources, RESOURCE)
        findings = _run(build, stage, finish=stage is _last_selected(context))
        for name in stage.assets:
            checked = {check: finding for check, finding in findings.items() if check.asset == name}
            if is_partitioned:
                _note_editions(context, build, name)
            yield dg.MaterializeResult(
                asset_key=asset_key(name),
                metadata={} if is_partitioned else _row_count(checked),
                check_results=[_result(check, finding) for check, finding in checked.items()],
            )

    return assets


def _run(build: Build, stage: Stage, finish: bool) -> Mapping[Check, Finding]:
    try:
        with explaining_shortages():
            findings = build.run_through(stage)
            if finish and not build.faults:
                build.finish()
            return findings
    except Exception as error:
        build.failure = error
    # Raised out here, because Dagster would also log an exception that was being handled.
    raise dg.Failure(for_the_log(build.failure), allow_retries=False)


def _last_selected(context: dg.AssetExecutionContext) -> Stage:
    selected = context.job_def.asset_layer.selected_asset_keys
    return [stage for stage in stages() if asset_key(stage.assets[0]) in selected][-1]


def _note_editions(context: dg.AssetExecutionContext, build: Build, table: str) -> None:
    for edition in context.partition_keys:
        rows = build.rows_read.get(edition)
        metadata = {"read": True, "dagster/partition_row_count": rows[table]} if rows else {"read": False}
        context.add_asset_metadata(metadata, asset_key(table), edition)


def _row_count(checked: Mapping[Check, Finding]) -> dict[str, Any]:
    counts = [finding.rows for finding in checked.values() if finding.rows is not None]
    return {"dagster/row_count": counts[0]} if counts else {}


def _result(check: Check, finding: Finding) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        asset_key=asset_key(check.asset),
        check_name=check.name,
        passed=not finding.faults,
        description="\n".join(finding.faults) or None,
    )
