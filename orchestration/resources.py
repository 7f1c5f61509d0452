"""The resource through which every asset reaches the data folder and the warehouse."""

from collections.abc import Iterator
from pathlib import Path

import dagster as dg

from badgelink.assets.settings import load_settings
from badgelink.assets.warehouse import Warehouse
from badgelink.assets.working.opening import open_work
from badgelink.assets.working.work import Work
from badgelink.orchestration.staleness import find_stale

_CONFIG = {
    "accept_loss": dg.Field(bool, False, description="Confirm that editions which vanished or shrank are meant to."),
    "rebuild": dg.Field(bool, False, description="Start a new working database. Select every asset for this."),
    "if_stale": dg.Field(bool, False, description="Do nothing if, when the run starts, no table is stale."),
    "arrived": dg.Field(
        dg.Map(str, str), {}, description="Set by the schedule and the sensor: each edition's files as they saw them."
    ),
}


def work_resource(data: Path, warehouse: Warehouse) -> dg.ResourceDefinition:
    @dg.resource(config_schema=_CONFIG)
    def work(context: dg.InitResourceContext) -> Iterator[Work]:
        """The working database. It holds the warehouse's lock until the run ends, so runs take turns."""
        config = context.resource_config
        with open_work(data, warehouse, load_settings(data), afresh=config["rebuild"]) as opened:
            opened.accept_loss, opened.arrived = config["accept_loss"], config["arrived"]
            opened.is_idle = config["if_stale"] and not find_stale(opened, to_load=())
            yield opened

    return work
