"""The one job. A run of it may select any of its assets, and any range of editions."""

import dagster as dg

from badgelink.assets.checks import checks_on
from badgelink.assets.exports import exports
from badgelink.assets.publish import TABLE_ASSETS, report

ASSETS: list[dg.AssetsDefinition | dg.AssetSpec] = [exports, *TABLE_ASSETS, report]
CHECKS = [checks_on(assets) for assets in TABLE_ASSETS]
SPECS = [spec for assets in (*TABLE_ASSETS, report) for spec in assets.specs]

refresh_job = dg.define_asset_job(
    "badgelink_refresh",
    selection=[spec.key for spec in SPECS],
    description="Loads editions, links the portfolio, checks every table and publishes.",
    executor_def=dg.in_process_executor,  # DuckDB lets one process at a time write to the working database
)
