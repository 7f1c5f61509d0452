"""`badgelink run`: the job, executed by Dagster in this process and recorded where the UI will find it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import dagster as dg
from sqlalchemy.exc import DatabaseError

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.working.loading import EditionsRefused
from badgelink.assets.working.steps import RESOURCE
from badgelink.assets.working.work import Work
from badgelink.orchestration.automation import check_schedule
from badgelink.orchestration.instance import FROM_COMMAND_LINE, dagster_home, fail_dead_runs, history_held_open
from badgelink.orchestration.jobs import ASSETS, CHECKS, refresh_job
from badgelink.orchestration.partitions import run_requests, sync_partitions
from badgelink.orchestration.staleness import find_stale

_SILENT = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def refresh(work: Work, editions: Collection[str]) -> list[str]:
    """Build all that is stale, reading only these editions again. Gives the reason for each that was refused."""
    check_schedule(work.settings.schedule)
    resources = {RESOURCE: dg.ResourceDefinition.hardcoded_resource(work)}
    job = dg.Definitions(ASSETS, asset_checks=CHECKS, jobs=[refresh_job], resources=resources).resolve_job_def(
        refresh_job.name
    )
    to_load, refusals = set(editions), dict[str, str]()
    with _history(dagster_home(work.warehouse)) as instance:
        fail_dead_runs(instance, FROM_COMMAND_LINE)
        # What is stale is found afresh after each run, as an edition may have been refused or found renamed.
        while stale := find_stale(work, to_load & set(work.known_editions)):
            if refusals and not (stale.editions or work.ledger.editions("source_files")):
                break  # there is nothing to link
            request, *later = run_requests(work, stale, sync_partitions(instance, work.known_editions))
            try:
                _execute(job, request, instance, work)
            except EditionsRefused as refused:
                refusals |= refused.reasons
                to_load -= refusals.keys()
            else:
                if not later:
                    break
                to_load &= stale.editions.keys()  # or files that keep changing would keep the run going
        sync_partitions(instance, work.known_editions)
    return list(refusals.values())


def _execute(job: dg.JobDefinition, request: dg.RunRequest, instance: dg.DagsterInstance, work: Work) -> None:
    work.errors.clear()
    run_id, tags = str(uuid4()), {**request.tags, **FROM_COMMAND_LINE}
    try:
        with history_held_open(instance, run_id):
            job.execute_in_process(_SILENT, instance, asset_selection=request.asset_selection, tags=tags, run_id=run_id)
    except Exception:
        if work.errors:  # the cause itself, where Dagster has only what was fit for its log
            raise work.errors[0] from None
        raise
    except BaseException as error:  # Dagster has an error of its own for Ctrl-C
        raise KeyboardInterrupt from error


@contextmanager
def _history(home: Path) -> Iterator[dg.DagsterInstance]:
    try:
        with dg.DagsterInstance.from_config(str(home)) as instance:
            yield instance
    except DatabaseError as error:
        raise BadgelinkError(
            f"Dagster could not record the run in {home} ({error.orig}). Check that the disk has room. "
            "If it has, delete that folder, which holds only the history of runs, and run again."
        ) from error
