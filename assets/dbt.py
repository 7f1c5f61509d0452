"""dbt's seeds and models as assets, in the four steps that linking falls between."""

from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, dbt_assets

from badgelink.assets.schemas.contracts import schema_of
from badgelink.assets.working import steps
from badgelink.assets.working.dbt_building import Results, build_editions, build_whole
from badgelink.assets.working.dbt_project import manifest
from badgelink.assets.working.loading import require_registrations
from badgelink.assets.working.steps import EDITIONS, RESOURCE, asset_key
from badgelink.assets.working.work import Work

_SEEDS = "resource_type:seed"
_ROWS = "registrations scans"
_FREQUENCIES = "surname_frequencies employer_frequencies"


class Translator(DagsterDbtTranslator):
    def get_asset_key(self, node: Mapping[str, Any]) -> dg.AssetKey:
        return asset_key(node["name"])

    def get_description(self, node: Mapping[str, Any]) -> str:
        return str(node["description"])

    def get_group_name(self, node: Mapping[str, Any]) -> str:
        before_linking = node["resource_type"] == "seed" or node["name"] in f"{_ROWS} {_FREQUENCIES}".split()
        return "staging" if before_linking else "marts"

    def get_metadata(self, node: Mapping[str, Any]) -> Mapping[str, Any]:
        """A source is one of Python's assets, and describes itself."""
        is_own = node["resource_type"] != "source" and node["config"]["materialized"] != "ephemeral"
        return {**super().get_metadata(node), **steps.declare(schema_of(node))} if is_own else {}

    def get_partitions_def(self, node: Mapping[str, Any]) -> dg.PartitionsDefinition | None:
        return EDITIONS if node["config"].get("materialized") == "incremental" else None


_COMMON: dict[str, Any] = {
    "manifest": manifest(),
    "dagster_dbt_translator": Translator(),
    "required_resource_keys": {RESOURCE},
}


@dbt_assets(select=_SEEDS, **_COMMON)
def seeds(context: dg.AssetExecutionContext) -> Iterator[Results]:
    yield from steps.run_step(context, lambda work: build_whole(context, work))


@dbt_assets(select=_ROWS, partitions_def=EDITIONS, backfill_policy=dg.BackfillPolicy.single_run(), **_COMMON)
def normalised_rows(context: dg.AssetExecutionContext) -> Iterator[Results]:
    yield from steps.run_step(context, lambda work: build_editions(context, work))


@dbt_assets(select=_FREQUENCIES, **_COMMON)
def frequencies(context: dg.AssetExecutionContext) -> Iterator[Results]:
    def step(work: Work) -> Iterator[Results]:
        require_registrations(work)  # this is the first step on the whole portfolio
        return build_whole(context, work)

    yield from steps.run_step(context, step)


@dbt_assets(exclude=f"{_SEEDS} {_ROWS} {_FREQUENCIES}", **_COMMON)
def marts(context: dg.AssetExecutionContext) -> Iterator[Results]:
    yield from steps.run_step(context, lambda work: build_whole(context, work))
