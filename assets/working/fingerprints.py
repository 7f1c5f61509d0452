"""Fingerprints of badgelink itself, which change with its files even where its version number stays the same."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from badgelink import assets, dbt_project

PROJECT = Path(dbt_project.__file__).parent


@cache
def code_fingerprint() -> str:
    """Of anything that could change a result."""
    return _fingerprint([*Path(assets.__file__).parent.rglob("*"), *_project_files()], ("badgelink", "duckdb"))


@cache
def project_fingerprint() -> str:
    """Of anything that could change what dbt makes of the project. Its manifest says where the seeds lie."""
    files = [*_project_files(), *Path(__file__).parent.glob("dbt_*.py")]
    return _fingerprint(files, ("dbt-core", "dbt-common", "dbt-adapters", "dbt-duckdb"), str(PROJECT))


def _project_files() -> list[Path]:
    folders = (PROJECT / name for name in ("macros", "models", "seeds", "tests"))
    return [*PROJECT.glob("[!.]*.yml"), *(path for folder in folders for path in folder.rglob("*"))]


def _fingerprint(paths: Iterable[Path], packages: Iterable[str], *more: str) -> str:
    digest = hashlib.sha256(" ".join([*map(version, packages), *more]).encode())
    for path in sorted(paths):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]
