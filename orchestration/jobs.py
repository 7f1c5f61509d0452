"""The one job, and how a run of it names its editions."""

from collections.abc import Collection, Sequence
from typing import Any

import dagster as dg

from badgelink.assets.pipeline.graph import RESOURCE, all_assets
from badgelink.assets.pipeline.specs import EDITIONS, asset_key
from badgelink.assets.pipeline.stages import stages

JOB = "badgelink_refresh"
PARTITION, BACKFILL = "dagster/partition", "dagster/backfill"
# Dagster documents these tags as the way to give one run several partitions.
RANGE_START, RANGE_END = "dagster/asset_partition_range_start", "dagster/asset_partition_range_end"


def refresh_job() -> Any:
    return dg.define_asset_job(
        JOB,
        selection=[asset_key(name) for stage in stages() for name in stage.assets],
        description="Reads the editions that changed, links the portfolio, checks every table and publishes.",
        executor_def=dg.in_process_executor,  # the steps share one draft database, which one process can hold
    )


def sync_partitions(instance: dg.DagsterInstance, editions: Collection[str]) -> list[str]:
    """Make Dagster's partitions the data folder's editions, and give them in Dagster's order."""
    name = str(EDITIONS.name)
    known = instance.get_dynamic_partitions(name)
    for gone in set(known) - set(editions):
        instance.delete_dynamic_partition(name, gone)
    added = [edition for edition in editions if edition not in known]
    instance.add_dynamic_partitions(name, added)
    return [edition for edition in known if edition in editions] + added


def partition_tags(partitions: list[str], editions: Collection[str]) -> dict[str, str]:
    """The shortest range that covers these editions. A run that reads none still needs a partition."""
    covered = [partition for partition in partitions if partition in editions] or partitions[-1:]
    if len(covered) == 1:
        return {PARTITION: covered[0]}
    return {RANGE_START: covered[0], RANGE_END: covered[-1]}


def editions_of(run: dg.DagsterRun, instance: dg.DagsterInstance) -> Sequence[str] | None:
    """The editions that a run was launched for, or None for all of them.

    Dagster splits a backfill into several runs. The first takes every edition of it, so that the portfolio is
    linked once and the others find nothing left to do.
    """
    if backfill := BACKFILL in run.tags and instance.get_backfill(run.tags[BACKFILL]):
        if not backfill.is_asset_backfill:
            return backfill.partition_names
        with dg.partition_loading_context(dynamic_partitions_store=instance):
            graph = dg.Definitions(
                all_assets(lineage={}), resources={RESOURCE: dg.ResourceDefinition.none_resource()}
            ).resolve_asset_graph()
            return backfill.get_asset_backfill_data(graph).get_partition_names() or None
    if PARTITION in run.tags:
        return [run.tags[PARTITION]]
    if RANGE_START in run.tags:
        partitions = instance.get_dynamic_partitions(str(EDITIONS.name))
        return partitions[partitions.index(run.tags[RANGE_START]) : partitions.index(run.tags[RANGE_END]) + 1]
    return None
