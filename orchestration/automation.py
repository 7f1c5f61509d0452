"""When a refresh starts by itself: on the schedule, and when an export has finished arriving."""

import time
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import dagster as dg
from filelock import Timeout
from pydantic import BaseModel

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.editions import Edition, find_editions, opt_out_files
from badgelink.assets.settings import SETTINGS_FILE, Schedule, load_settings
from badgelink.assets.text import listed
from badgelink.assets.warehouse import Warehouse
from badgelink.assets.working.inputs import files_version, input_versions
from badgelink.assets.working.ledger import digest
from badgelink.assets.working.opening import open_work
from badgelink.assets.working.steps import RESOURCE
from badgelink.assets.working.work import Work
from badgelink.orchestration.instance import AUTOMATIC, UNFINISHED
from badgelink.orchestration.jobs import refresh_job
from badgelink.orchestration.partitions import run_requests, sync_partitions
from badgelink.orchestration.staleness import Stale, find_stale

_MOST_TRIES = 3  # for one change. A run can be stopped by chance, but hardly three times
_MOST_SINGLE_RUNS = 8  # up to here each edition has a run of its own, so that each succeeds or fails by itself
_LONGEST_WAIT = 30  # seconds, for files to settle. Dagster gives a schedule a minute to answer
_LONGEST_LOCK_WAIT = 15
_BUSY = "Another run is at work on the warehouse."

Answer = list[dg.RunRequest] | dg.SkipReason


class _Cursor(BaseModel):
    seen: dict[str, str] = {}  # each edition's fingerprint at the last look
    lists_seen: str = ""  # the same for the opt-out lists
    lists_heeded: str = ""  # theirs when the warehouse was last up to date
    attempt: str = ""
    tries: int = 0


def check_schedule(settings: Schedule) -> None:
    try:
        dg.ScheduleDefinition(name="trial", job=refresh_job, cron_schedule=settings.cron)
    except dg.DagsterInvalidDefinitionError:
        raise BadgelinkError(
            f"{SETTINGS_FILE}: schedule.cron: {settings.cron!r} is not a cron expression. "
            'Write one such as "0 2 * * *", for 02:00 every day.'
        ) from None


def refresh_schedule(data: Path, warehouse: Warehouse, settings: Schedule) -> dg.ScheduleDefinition:
    @dg.schedule(
        job=refresh_job,
        cron_schedule=settings.cron,
        execution_timezone=settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def badgelink_schedule(context: dg.ScheduleEvaluationContext) -> Answer:
        """Builds all that is stale: changed editions, and new decisions, labels and settings."""
        editions = find_editions(data)
        seen = _fingerprints(editions)
        changed_at = max((edition.changed_at for edition in editions), default=0)
        time.sleep(min(max(changed_at + settings.settle_seconds - time.time(), 0), _LONGEST_WAIT))
        try:
            with open_work(data, warehouse, load_settings(data), timeout=_LONGEST_LOCK_WAIT) as work:
                unchanged_since = time.time() - settings.settle_seconds
                fresh = {key for key, edition in work.editions.items() if edition.changed_at > unchanged_since}
                arrived = _arrived(work, seen) - fresh
                if stale := find_stale(work, arrived):
                    return _requests(context.instance, work, stale, is_scheduled=True)
                return _nothing_to_do(work, arrived)
        except Timeout:
            return dg.SkipReason(_BUSY)

    return badgelink_schedule


def exports_sensor(data: Path, warehouse: Warehouse, settings: Schedule) -> dg.SensorDefinition:
    @dg.sensor(
        job=refresh_job, minimum_interval_seconds=settings.settle_seconds, default_status=dg.DefaultSensorStatus.RUNNING
    )
    def badgelink_exports(context: dg.SensorEvaluationContext) -> Answer:
        """Refreshes once an edition's files or the opt-out lists have changed, and then stayed the same for a look."""
        cursor = _Cursor.model_validate_json(context.cursor or "{}")
        try:
            if context.instance.get_runs(dg.RunsFilter(statuses=UNFINISHED, tags=AUTOMATIC), limit=1):
                return dg.SkipReason("An earlier refresh has not finished.")
            with open_work(data, warehouse, load_settings(data), timeout=0) as work:
                answer = _sense(context.instance, work, cursor)
        except Timeout:
            return dg.SkipReason(_BUSY)
        context.update_cursor(cursor.model_dump_json())
        return answer

    return badgelink_exports


def _sense(instance: dg.DagsterInstance, work: Work, cursor: _Cursor) -> Answer:
    """What the sensor asks for. It leaves in the cursor what it saw and tried."""
    arrived, cursor.seen = _arrived(work, cursor.seen), _fingerprints(work.editions.values())
    sync_partitions(instance, work.known_editions)
    to_load = {edition for edition in arrived if work.ledger.refused.get(edition) != files_version(work, edition)}
    stale = find_stale(work, to_load)
    lists = Edition("", "", files).fingerprint if (files := opt_out_files(work.data)) else ""
    have_lists_arrived, cursor.lists_seen = lists == cursor.lists_seen, lists
    if not stale:
        cursor.lists_heeded = lists
    if not have_lists_arrived:
        return dg.SkipReason("Waiting for the opt-out lists to stop changing.")
    if not (stale.editions or work.ledger.has_unpublished_rows or lists != cursor.lists_heeded) or not stale:
        cursor.tries = 0
        return _nothing_to_do(work, arrived)
    attempt = digest(cursor.seen, input_versions(work))
    cursor.attempt, cursor.tries = attempt, cursor.tries + 1 if attempt == cursor.attempt else 1
    if cursor.tries > _MOST_TRIES:
        return dg.SkipReason(
            f"The refresh has failed {_MOST_TRIES} times, and its runs say why. It is tried again when the files, "
            "settings or decisions change, and on the schedule."
        )
    return _requests(instance, work, stale)


def _fingerprints(editions: Iterable[Edition]) -> dict[str, str]:
    return {edition.key: edition.fingerprint for edition in editions}


def _arrived(work: Work, seen: Mapping[str, str]) -> set[str]:
    """The editions whose files are as they were at an earlier look. That includes being gone both times."""
    now = _fingerprints(work.editions.values())
    return {edition for edition in work.known_editions if now.get(edition) == seen.get(edition)}


def _requests(
    instance: dg.DagsterInstance, work: Work, stale: Stale, is_scheduled: bool = False
) -> list[dg.RunRequest]:
    partitions = sync_partitions(instance, work.known_editions)
    requests = run_requests(work, stale, partitions, singly=len(stale.editions) <= _MOST_SINGLE_RUNS)
    arrived = {edition: files_version(work, edition) for edition in stale.editions}
    return [
        dg.RunRequest(
            # A schedule's keys tell the runs of one tick apart. A sensor's would keep a run from ever being repeated.
            run_key=str(number) if is_scheduled else None,
            asset_selection=request.asset_selection,
            tags={**request.tags, **AUTOMATIC},
            # A run without editions follows loads that may all have failed.
            run_config={"resources": {RESOURCE: {"config": {"arrived": arrived, "if_stale": not request.tags}}}},
        )
        for number, request in enumerate(requests, start=1)
    ]


def _nothing_to_do(work: Work, arrived: Collection[str]) -> dg.SkipReason:
    if arriving := [edition for edition in work.known_editions if edition not in arrived]:
        return dg.SkipReason(f"Waiting for the files of {listed(arriving)} to stop changing.")
    if refused := sorted(work.ledger.refused):
        return dg.SkipReason(f"Waiting for new files or settings for {listed(refused)}, whose last run says why.")
    return dg.SkipReason("Nothing has changed since the last run.")
