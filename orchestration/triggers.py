"""When a refresh starts by itself: on the schedule, and when an export has finished arriving."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path

import dagster as dg

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.editions import find_editions
from badgelink.assets.pipeline.graph import RESOURCE
from badgelink.assets.pipeline.plan import Plan, last_run, plan_run
from badgelink.assets.settings import SETTINGS_FILE, Schedule
from badgelink.assets.warehouse import Warehouse
from badgelink.orchestration.jobs import JOB, partition_tags, sync_partitions


def check_schedule(settings: Schedule) -> None:
    try:
        dg.ScheduleDefinition(name="trial", job_name=JOB, cron_schedule=settings.cron)
    except dg.DagsterInvalidDefinitionError:
        raise BadgelinkError(
            f"{SETTINGS_FILE}: schedule.cron: {settings.cron!r} is not a cron expression. "
            'Write one such as "0 2 * * *", for 02:00 every day.'
        ) from None


def refresh_schedule(data: Path, warehouse: Warehouse, settings: Schedule) -> dg.ScheduleDefinition:
    @dg.schedule(
        job_name=JOB,
        cron_schedule=settings.cron,
        execution_timezone=settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def badgelink_schedule(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Refreshes every edition that changed, and applies new decisions, labels and settings."""
        plan = plan_run(data, warehouse)
        if plan.is_current:
            return dg.SkipReason("Nothing has changed since the last run.")
        return _request(sync_partitions(context.instance, plan.inputs.editions), plan, plan.inputs.editions)

    return badgelink_schedule


def exports_sensor(data: Path, warehouse: Warehouse, settings: Schedule) -> dg.SensorDefinition:
    @dg.sensor(
        job_name=JOB, minimum_interval_seconds=settings.settle_seconds, default_status=dg.DefaultSensorStatus.RUNNING
    )
    def badgelink_exports(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Refreshes an edition once its files have changed and then stayed the same from one look to the next."""
        before = json.loads(context.cursor or "{}")
        now = {edition.key: edition.fingerprint for edition in find_editions(data)}
        context.update_cursor(json.dumps(now))
        partitions = sync_partitions(context.instance, now)

        loaded = last_run(warehouse)[0].editions
        settled = [edition for edition in sorted({*now, *loaded}) if now.get(edition) == before.get(edition)]
        changes = [(key, loaded.get(key), now.get(key)) for key in settled if loaded.get(key) != now.get(key)]
        if not changes or not now:
            return dg.SkipReason("No export has changed." if now == loaded else "Waiting for exports to arrive.")
        # Dagster starts one run for each key, so a change is not tried twice while it runs, or after it fails.
        settings_file = data / SETTINGS_FILE
        attempt = repr((changes, settings_file.exists() and settings_file.read_bytes()))
        plan = plan_run(data, warehouse, only=settled)
        return _request(partitions, plan, settled, run_key=hashlib.sha256(attempt.encode()).hexdigest()[:16])

    return badgelink_exports


def _request(partitions: list[str], plan: Plan, only: Collection[str], run_key: str | None = None) -> dg.RunRequest:
    return dg.RunRequest(
        run_key=run_key,
        run_config={"resources": {RESOURCE: {"config": {"only": list(only)}}}},
        tags=partition_tags(partitions, [edition.key for edition in plan.to_read]),
    )
