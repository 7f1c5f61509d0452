"""`badgelink run`: the job, executed by Dagster in this process and recorded where the UI will find it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from dagster._core.errors import DagsterExecutionInterruptedError
from sqlalchemy.exc import DatabaseError

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.editions import find_editions
from badgelink.assets.pipeline.build import Build
from badgelink.assets.pipeline.graph import RESOURCE, all_assets
from badgelink.orchestration.event_log import open_instance
from badgelink.orchestration.instance import dagster_home
from badgelink.orchestration.jobs import JOB, partition_tags, refresh_job, sync_partitions
from badgelink.orchestration.triggers import check_schedule

FROM_COMMAND_LINE = {"badgelink/launched_by": "badgelink run"}


def execute(build: Build) -> None:
    check_schedule(build.plan.settings.schedule)
    definitions = dg.Definitions(
        assets=all_assets(lineage={}),  # column lineage is part of the UI's definitions, not of a run
        jobs=[refresh_job()],
        resources={RESOURCE: dg.ResourceDefinition.hardcoded_resource(build)},
    )
    with _history(dagster_home(build.warehouse)) as instance:
        _close_killed_runs(instance)
        partitions = sync_partitions(instance, [edition.key for edition in find_editions(build.plan.data)])
        try:
            definitions.resolve_job_def(JOB).execute_in_process(
                instance=instance,
                tags=FROM_COMMAND_LINE | partition_tags(partitions, [edition.key for edition in build.plan.to_read]),
                run_config={"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
            )
        except DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None
        except Exception:
            build.raise_any_failure()  # the cause itself, where Dagster has only what was fit for its log
            raise


@contextmanager
def _history(home: Path) -> Iterator[dg.DagsterInstance]:
    try:
        with open_instance(home) as instance:
            yield instance
    except DatabaseError as error:
        raise BadgelinkError(
            f"Dagster could not record the run in {home} ({error.orig}). Check that the disk has room. "
            "If it has, delete that folder, which holds only the history of runs, and run again."
        ) from error


def _close_killed_runs(instance: dg.DagsterInstance) -> None:
    """This process holds the warehouse's lock, so any other run from the command line is over."""
    unfinished = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED]
    for run in instance.get_runs(dg.RunsFilter(statuses=unfinished, tags=FROM_COMMAND_LINE)):
        instance.report_run_failed(run, "The command was stopped before it finished.")
