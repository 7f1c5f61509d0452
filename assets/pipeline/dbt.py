"""dbt, run in a process of its own so that it loads on a second core while Dagster starts and the files are read."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.pipeline.project import cache_folder


class DbtError(Exception):
    """dbt failed. The message may quote a value from the data, so it belongs in no log."""


class Dbt:
    def __init__(self) -> None:
        # A data team's own dbt settings, such as DBT_TARGET or DBT_DEFER, are not meant for this project.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
        environment["PYTHONWARNINGS"] = "ignore"  # or Python reports each lock of dbt's that it tidies away
        self._worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "badgelink.assets.pipeline.dbt_worker", cache_folder()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            text=True,
        )

    def start(self, database: Path, models: Sequence[str]) -> None:
        """Set dbt building these models. No other process may open the database until `wait` returns."""
        self._ask(task="run", database=str(database), models=list(models))

    def wait(self) -> None:
        assert self._worker.stdout
        reply = self._worker.stdout.readline()
        if not reply:
            raise BadgelinkError("dbt was stopped, perhaps for lack of memory. Nothing was published; run again.")
        if failure := json.loads(reply):
            raise DbtError(failure)

    def describe(self, name: str) -> None:
        """See that the cache holds this description of the project."""
        if not (cache_folder() / name).exists():
            self._ask(task=name)
            self.wait()

    def close(self) -> None:
        if self._worker.returncode is None:
            self._worker.kill()
            self._worker.communicate()

    def _ask(self, **request: object) -> None:
        assert self._worker.stdin
        with suppress(BrokenPipeError):
            print(json.dumps(request), file=self._worker.stdin, flush=True)


def described(name: str) -> Any:
    """A description of the project from the cache. dbt is started only if the cache lacks it."""
    path = cache_folder() / name
    if not path.exists():
        with closing(Dbt()) as dbt:
            dbt.describe(name)
    return json.loads(path.read_bytes())
