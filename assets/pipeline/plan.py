"""What a run has to do, found by setting the data folder against a note of what the last run was built from."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.files import replacing
from badgelink.assets.intake.editions import LAYOUT, Edition, find_editions, stray_files
from badgelink.assets.pipeline.project import code_fingerprint
from badgelink.assets.settings import Settings, load_settings
from badgelink.assets.store.database import revision
from badgelink.assets.store.erasures import erasures_version
from badgelink.assets.warehouse import Warehouse

NOTE = "last_run.json"
AFTER_STAGING = {"model", "schedule", "segments", "titles"}  # settings that leave the staged rows as they are


@dataclass(frozen=True)
class Inputs:
    """Fingerprints of everything that a warehouse is built from."""

    editions: dict[str, str] = field(default_factory=dict)
    staging: str = ""  # what decides how any edition is read and staged
    linking: str = ""  # what else decides the result


@dataclass(frozen=True)
class Plan:
    data: Path
    settings: Settings
    stray_files: list[str]
    inputs: Inputs
    to_read: list[Edition]
    to_keep: list[str]  # editions whose staged rows carry over from the published warehouse
    is_current: bool  # whether the published warehouse is already what this run would build


def plan_run(
    data: Path,
    warehouse: Warehouse,
    *,
    merge_at: float | None = None,
    only: Collection[str] | None = None,
    rebuild: bool = False,
) -> Plan:
    """With `only`, other editions stay as the warehouse has them, or stay out of it."""
    found = editions_in(data)
    settings = load_settings(data).merging_at(merge_at)
    strays = [
        name for name in stray_files(data) if not (data / name).resolve().is_relative_to(warehouse.folder.resolve())
    ]
    staging = _digest(code_fingerprint(), settings.model_dump(exclude=AFTER_STAGING), erasures_version(warehouse))
    linking = _digest(settings.model_dump(exclude={"schedule"}), revision(warehouse), str(data.resolve()), strays)
    last, is_intact = last_run(warehouse)
    reusable = last.editions if is_intact and last.staging == staging and not rebuild else {}

    if only is not None and not last.editions and warehouse.database.exists():
        only = None  # nothing says what the warehouse holds, and none of it may be lost
    fingerprints = {}
    for edition in found:
        is_chosen = only is None or edition.key in only
        if is_chosen or edition.key in last.editions:
            fingerprints[edition.key] = edition.fingerprint if is_chosen or not reusable else reusable[edition.key]
    to_keep = [key for key, fingerprint in fingerprints.items() if reusable.get(key) == fingerprint]
    to_read = [edition for edition in found if edition.key in fingerprints and edition.key not in to_keep]
    inputs = Inputs(fingerprints, staging, linking)
    is_current = inputs == last and not to_read and warehouse.report.exists() and warehouse.store.exists()
    return Plan(data.resolve(), settings, strays, inputs, to_read, to_keep, is_current)


def editions_in(data: Path) -> list[Edition]:
    if editions := find_editions(data):
        return editions
    raise BadgelinkError(f"{data} holds no exports. Save each one in it as {LAYOUT}.")


def last_run(warehouse: Warehouse) -> tuple[Inputs, bool]:
    """What the last run was built from, and whether the database is still as that run left it."""
    try:
        note = json.loads((warehouse.folder / NOTE).read_bytes())
        return Inputs(**note["inputs"]), note["database"] == _stamp(warehouse)
    except (OSError, ValueError, KeyError, TypeError):
        return Inputs(), False  # the note only saves time: without it, everything is read again


def note_run(warehouse: Warehouse, inputs: Inputs) -> None:
    with replacing(warehouse.folder / NOTE) as draft:
        draft.write_text(json.dumps({"inputs": asdict(inputs), "database": _stamp(warehouse)}, indent=1))


def _stamp(warehouse: Warehouse) -> list[int]:
    stats = [path.stat() for path in (warehouse.database, warehouse.write_ahead_log) if path.exists()]
    return [mark for stat in stats for mark in (stat.st_size, stat.st_mtime_ns)]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
