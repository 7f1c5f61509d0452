"""badgelink as a Dagster code location, for `badgelink ui` or for a deployment of your own."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import dagster as dg

from badgelink.assets.pipeline.build import Build
from badgelink.assets.pipeline.dbt import Dbt, described
from badgelink.assets.pipeline.graph import RESOURCE, all_assets
from badgelink.assets.pipeline.plan import plan_run
from badgelink.assets.pipeline.project import LINEAGE
from badgelink.assets.publishing import drafting
from badgelink.assets.safeguards import safeguard
from badgelink.assets.settings import load_settings
from badgelink.assets.warehouse import Warehouse
from badgelink.orchestration.building import building
from badgelink.orchestration.jobs import editions_of, refresh_job
from badgelink.orchestration.triggers import check_schedule, exports_sensor, refresh_schedule


@dg.definitions
def defs() -> dg.Definitions:
    return definitions_for(Path(os.environ["BADGELINK_DATA"]), Warehouse(Path(os.environ["BADGELINK_WAREHOUSE"])))


def definitions_for(data: Path, warehouse: Warehouse) -> dg.Definitions:
    schedule = load_settings(data).schedule
    check_schedule(schedule)
    return dg.Definitions(
        assets=all_assets(described(LINEAGE)),
        jobs=[refresh_job()],
        schedules=[refresh_schedule(data, warehouse, schedule)],
        sensors=[exports_sensor(data, warehouse, schedule)],
        resources={RESOURCE: _build_resource(data, warehouse)},
        executor=dg.in_process_executor,
    )


def _build_resource(data: Path, warehouse: Warehouse) -> dg.ResourceDefinition:
    only = dg.Field([str], is_required=False, description="The editions to refresh. By default, the run's partitions.")
    rebuild = dg.Field(bool, default_value=False, description="Read the editions again even if nothing has changed.")

    @dg.resource(config_schema={"only": only, "rebuild": rebuild})
    def build(context: dg.InitResourceContext) -> Iterator[Build]:
        """The draft warehouse that a run's steps share. It holds the warehouse's lock until the run ends."""
        assert context.instance and context.run and context.log
        config = context.resource_config
        editions = config["only"] if "only" in config else editions_of(context.run, context.instance)
        with closing(Dbt()) as dbt, drafting(warehouse) as draft:
            safeguard(warehouse, is_locked=True)
            plan = plan_run(data, warehouse, only=editions, rebuild=config["rebuild"])
            with building(plan, warehouse, draft, dbt, context.log.info) as started:
                yield started

    return build
