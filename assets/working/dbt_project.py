"""The dbt project, run in this process.

Parsing it takes dbt as long as the rest of a small run, and the result depends on no user's data. So that is done
once for each version of the project, and kept in the user's cache folder.
"""

import atexit
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner
from dbt.contracts.graph.manifest import Manifest
from platformdirs import user_cache_path

from badgelink.assets.files import replacing
from badgelink.assets.warehouse import LIMIT_VARIABLE
from badgelink.assets.working.failures import DbtError
from badgelink.assets.working.fingerprints import PROJECT, project_fingerprint

# No log is kept, as a database error can quote a value.
_QUIET = ["--log-level", "none", "--log-level-file", "none", "--no-write-json", "--no-version-check"]


def run_dbt(words: Sequence[str], database: Path, memory: str | None = None) -> Any:
    """Run a dbt command, such as `build --select people`, on a database. Gives dbt's result for each node."""
    return _invoke(words, database, _parsed(), memory)


@cache
def manifest() -> dict[str, Any]:
    """The project as dbt describes it in `manifest.json`."""
    path = cache_folder() / "manifest.json"
    if not path.exists():
        with replacing(path) as draft:
            _parsed().write(str(draft))
    return json.loads(path.read_bytes())


@cache
def cache_folder() -> Path:
    folder = user_cache_path("badgelink") / project_fingerprint()
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):  # a service account may have no home
        folder = Path(tempfile.mkdtemp(prefix="badgelink-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@contextmanager
def empty_database() -> Iterator[Path]:
    """For the dbt commands that need a database and read nothing in it."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, "badgelink.duckdb")


def _parsed() -> Manifest:
    """A new copy each time, as dbt notes on a manifest what it has compiled."""
    path = cache_folder() / "manifest.msgpack"
    if not path.exists():
        with empty_database() as database, replacing(path) as draft:
            draft.write_bytes(_invoke(["parse", "--no-partial-parse"], database, None).to_msgpack())
    parsed = Manifest.from_msgpack(path.read_bytes())
    parsed.build_flat_graph()
    return parsed


def _invoke(words: Sequence[str], database: Path, parsed: Manifest | None, memory: str | None = None) -> Any:
    database = database.resolve()  # dbt would take a relative path from its project
    scratch = str(database.with_name("dbt"))  # what dbt writes never goes into the installed project
    folders = ["--project-dir", str(PROJECT), "--profiles-dir", str(PROJECT), "--target-path", scratch]
    with _environment({"BADGELINK_DATABASE": str(database)} | ({LIMIT_VARIABLE: memory} if memory else {})):
        try:
            outcome = dbtRunner(parsed).invoke([*words, *folders, "--log-path", scratch, *_QUIET])
        finally:
            DuckDBConnectionManager.close_all_connections()  # or dbt keeps the file locked
    if isinstance(outcome.exception, Exception):
        raise DbtError(str(outcome.exception)) from outcome.exception
    if outcome.exception:
        raise outcome.exception
    return outcome.result


@contextmanager
def _environment(ours: Mapping[str, str]) -> Iterator[None]:
    """Set the variables that profiles.yml reads, and hide a data team's own dbt settings, such as DBT_TARGET."""
    theirs = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("DBT_") or name in ours}
    os.environ.update(ours)
    try:
        yield
    finally:
        for name in ours:
            del os.environ[name]
        os.environ.update(theirs)
