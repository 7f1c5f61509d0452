"""Dagster's own storage, which lives in the warehouse so that `badgelink run` and `badgelink ui` share one history."""

from collections.abc import Mapping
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


def _completed(theirs: Any, ours: Any) -> Any:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        return ours | {key: _completed(value, ours.get(key)) for key, value in theirs.items()}
    if isinstance(theirs, list) and isinstance(ours, list):
        return theirs + [each for each in ours if each not in theirs]
    return theirs
