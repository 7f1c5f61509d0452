"""Editions as Dagster's partitions, and stale assets as requests for runs."""

from collections.abc import Collection, Sequence
from itertools import groupby

import dagster as dg

from badgelink.assets.working.steps import EDITIONS, asset_key
from badgelink.assets.working.work import Work
from badgelink.orchestration.staleness import Stale

PARTITION = "dagster/partition"
# Dagster documents these tags as the way to give one run several partitions.
RANGE_START, RANGE_END = "dagster/asset_partition_range_start", "dagster/asset_partition_range_end"


def sync_partitions(instance: dg.DagsterInstance, editions: Collection[str]) -> list[str]:
    """Make Dagster's partitions these editions, and give them in Dagster's order."""
    name = str(EDITIONS.name)
    known = instance.get_dynamic_partitions(name)
    for gone in set(known) - set(editions):
        instance.delete_dynamic_partition(name, gone)
    added = [edition for edition in editions if edition not in known]
    instance.add_dynamic_partitions(name, added)
    return [edition for edition in known if edition in editions] + added


def run_requests(work: Work, stale: Stale, partitions: Sequence[str], *, singly: bool = False) -> list[dg.RunRequest]:
    """The runs that build exactly what is stale, to be made in this order.

    Neighbouring editions share a run, unless `singly`. The portfolio is linked once: in that run if there is only
    one, and otherwise in a last run of its own, which no broken edition can hold up.
    """

    def is_doubtful(edition: str) -> bool:
        return edition not in work.editions or edition in work.ledger.refused

    def likeness(edition: str) -> object:
        return stale.editions.get(edition), edition if singly or is_doubtful(edition) else None

    ranges = [list(editions) for _, editions in groupby(partitions, likeness)]
    # An edition that has gone comes last, as a new one may turn out to be the same under another name.
    ranges = sorted(
        (each for each in ranges if each[0] in stale.editions), key=lambda each: each[0] not in work.editions
    )
    if len(ranges) == 1 and not is_doubtful(ranges[0][0]):
        return [_request([*stale.first, *stale.editions[ranges[0][0]], *stale.then], ranges[0])]
    loads = [_request([*stale.first, *stale.editions[editions[0]]], editions) for editions in ranges]
    last = stale.then if loads else [*stale.first, *stale.then]
    return [*loads, *([_request(last, [])] if last else [])]


def _request(names: Sequence[str], editions: Sequence[str]) -> dg.RunRequest:
    tags = {}
    if editions:
        tags = {RANGE_START: editions[0], RANGE_END: editions[-1]} if editions[1:] else {PARTITION: editions[0]}
    return dg.RunRequest(asset_selection=[asset_key(name) for name in names], tags=tags)
