"""Dagster's own storage, which lives in the warehouse so that `badgelink run` and `badgelink ui` share one history."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
import yaml

from badgelink.assets.files import replacing
from badgelink.assets.warehouse import Warehouse

FROM_COMMAND_LINE = {"badgelink/launched_by": "badgelink run"}
AUTOMATIC = {"badgelink/launched_by": "automation"}
_AT_WORK = [dg.DagsterRunStatus[name] for name in ("NOT_STARTED", "STARTING", "STARTED", "CANCELING")]
UNFINISHED = [dg.DagsterRunStatus.QUEUED, *_AT_WORK]

_SETTINGS = Path(__file__).with_name("dagster.yaml")


def dagster_home(warehouse: Warehouse) -> Path:
    """The folder, made if need be. Its settings file is the user's to change, and gains any setting that it lacks."""
    warehouse.create()
    path = warehouse.folder.resolve() / "dagster" / "dagster.yaml"
    theirs = (path.exists() and yaml.safe_load(path.read_bytes())) or {}
    settings = _completed(theirs, yaml.safe_load(_SETTINGS.read_bytes()))
    if settings != theirs:
        with replacing(path) as draft:
            draft.write_text(yaml.safe_dump(settings))
    return path.parent


def fail_dead_runs(instance: dg.DagsterInstance, tags: Mapping[str, str]) -> None:
    """End the runs with these tags that a killed process left open. The caller holds the warehouse's lock."""
    for run in instance.get_runs(dg.RunsFilter(statuses=_AT_WORK, tags=tags)):
        instance.report_run_failed(run, "Its process was stopped before it finished.")


@contextmanager
def history_held_open(instance: dg.DagsterInstance, run_id: str) -> Iterator[None]:
    """Keep an idle connection to each SQLite file that a run's events will go to.

    Dagster connects anew for each of several hundred events. Whenever a file's last connection closes, SQLite folds
    its log into it and waits for the disk.
    """
    instance.all_logs(run_id)  # which makes the run's file
    home = Path(instance.root_directory)
    with ExitStack() as stack:
        for path in (path for name in ("runs", "index", run_id) for path in home.glob(f"history/**/{name}.db")):
            stack.enter_context(closing(sqlite3.connect(path))).execute("pragma user_version")
        yield


def _completed(theirs: Any, ours: Any) -> Any:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        return ours | {key: _completed(value, ours.get(key)) for key, value in theirs.items()}
    if isinstance(theirs, list) and isinstance(ours, list):
        return theirs + [each for each in ours if each not in theirs]
    return theirs
