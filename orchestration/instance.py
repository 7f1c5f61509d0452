"""Dagster's own storage, which lives in the warehouse so that `badgelink run` and `badgelink ui` share one history."""

from pathlib import Path

import yaml

from badgelink.assets.files import replacing
from badgelink.assets.warehouse import Warehouse

SETTINGS = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    # The warehouse's lock keeps runs apart. A limit on all runs would let one that was killed block the queue.
    "concurrency": {
        "runs": {
            "tag_concurrency_limits": [
                {"key": "dagster/backfill", "value": {"applyLimitPerUniqueValue": True}, "limit": 1}
            ]
        }
    },
    # Captured output could hold a library's message that quotes personal data.
    "compute_logs": {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"},
    "retention": {"sensor": {"purge_after_days": {"skipped": 1}}},
}


def dagster_home(warehouse: Warehouse) -> Path:
    """The folder, made if need be. Its settings file is the user's to change afterwards."""
    home = warehouse.folder.resolve() / "dagster"
    if not (home / "dagster.yaml").exists():
        with replacing(home / "dagster.yaml") as draft:
            draft.write_text(yaml.safe_dump(SETTINGS))
    return home
