"""The dbt project, and the cache of what dbt makes of it.

Parsing the project takes dbt as long as the rest of a small run, and the result depends on no user's data.
So it is done once for each version of the project, and kept in the user's cache folder.
"""

import atexit
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from badgelink import assets, dbt_project

PROJECT = Path(dbt_project.__file__).parent
MANIFEST, TABLES, LINEAGE = "manifest.msgpack", "tables.json", "lineage.json"


@cache
def code_fingerprint() -> str:
    """Changes with anything that could change a result, even where the version number stays the same."""
    code = Path(assets.__file__).parent.rglob("*")
    return _fingerprint([*code, *_project_files()], packages=("badgelink", "duckdb"))


@cache
def cache_folder() -> Path:
    writers = Path(__file__).parent.glob("dbt_*.py")
    name = _fingerprint(
        [*_project_files(), *writers], packages=("dbt-core", "dbt-common", "dbt-adapters", "dbt-duckdb")
    )
    folder = user_cache_path("badgelink") / name
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):  # a service account may have no home
        folder = Path(tempfile.mkdtemp(prefix="badgelink-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _project_files() -> list[Path]:
    folders = ("models", "macros", "seeds", "tests")
    return [*PROJECT.glob("[!.]*.yml"), *(path for name in folders for path in (PROJECT / name).rglob("*"))]


def _fingerprint(paths: Iterable[Path], packages: Iterable[str]) -> str:
    digest = hashlib.sha256(" ".join([str(PROJECT), *map(version, packages)]).encode())  # seeds are found by path
    for path in sorted(paths):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]
