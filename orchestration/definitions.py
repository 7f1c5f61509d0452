"""badgelink as a Dagster code location, for `badgelink ui` or for a deployment of your own."""

import logging
import os
from pathlib import Path

import dagster as dg

from badgelink.assets.settings import load_settings
from badgelink.assets.warehouse import Warehouse
from badgelink.assets.working.dbt_lineage import with_column_lineage
from badgelink.assets.working.steps import RESOURCE
from badgelink.orchestration.automation import check_schedule, exports_sensor, refresh_schedule
from badgelink.orchestration.jobs import ASSETS, CHECKS, refresh_job
from badgelink.orchestration.resources import work_resource


@dg.definitions
def defs() -> dg.Definitions:
    """For `./data` and `./warehouse`, or the folders that BADGELINK_DATA and BADGELINK_WAREHOUSE name."""
    # Importing dbt gives the root logger a handler, which would repeat Dagster's lines whatever their level.
    logger = logging.getLogger("dagster")
    logger.propagate = not logger.handlers
    data, warehouse = os.environ.get("BADGELINK_DATA", "data"), os.environ.get("BADGELINK_WAREHOUSE", "warehouse")
    return definitions_for(Path(data).resolve(), Warehouse(Path(warehouse).resolve()))


def definitions_for(data: Path, warehouse: Warehouse) -> dg.Definitions:
    schedule = load_settings(data).schedule
    check_schedule(schedule)
    return dg.Definitions(
        assets=dg.map_asset_specs(with_column_lineage, ASSETS),
        asset_checks=CHECKS,
        jobs=[refresh_job],
        schedules=[refresh_schedule(data, warehouse, schedule)],
        sensors=[exports_sensor(data, warehouse, schedule)],
        resources={RESOURCE: work_resource(data, warehouse)},
        executor=dg.in_process_executor,
    )
