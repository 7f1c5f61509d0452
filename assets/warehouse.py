"""The warehouse folder: where its files are, and the one way to open DuckDB."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.files import PRIVATE_FILE, make_folder, remove_drafts

# Nothing leaves the machine, so DuckDB may not fetch an extension. profiles.yml gives dbt the same options, because
# DuckDB shares an open file only among connections that agree on them.
_OPTIONS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
LIMIT_VARIABLE = "BADGELINK_MEMORY_LIMIT"
# Not all of a query can spill. The largest marts run out of memory with half as much for each row.
_LEAST_MB, _MB_PER_ROW = 1500, 0.0004
_SPILL = ".spill-"

# SQL for the doubtful pairs of `review_queue`, each once from either side.
LOOKALIKES = """(
    select left_person_id as person_id, right_person_id as other_id, match_probability from review_queue
    union all select right_person_id, left_person_id, match_probability from review_queue
)"""


def memory_limit(db: duckdb.DuckDBPyConnection, usually: str | None = None) -> str:
    """How much memory a database may use before it spills: what the user has set, or else enough for its rows."""
    return os.environ.get(LIMIT_VARIABLE) or usually or f"{max(_LEAST_MB, int(_MB_PER_ROW * rows_held(db)))}MB"


def rows_held(db: duckdb.DuckDBPyConnection) -> int:
    """About how many registrations a working or a published database has."""
    query = "select max(estimated_size) from duckdb_tables() where table_name in ('raw_registrations', 'registrations')"
    return db.execute(query).fetchall()[0][0] or 0


def connect(database: Path | None = None, *, read_only: bool = False) -> duckdb.DuckDBPyConnection:
    """Open a DuckDB file, or with no path a database in memory. Either obeys BADGELINK_MEMORY_LIMIT.

    A file spills into a folder beside it. A database in memory never spills, so its rows cannot reach the disk, and
    for that reason it has no limit unless the user sets one.
    """
    if database is None:
        spill = {"temp_directory": ""}
    else:  # readers in several processes may spill at once, so each has a folder of its own
        spill = {"temp_directory": str(database.resolve().with_name(f"{_SPILL}{os.getpid()}"))} if read_only else {}
    is_new = database is not None and not database.exists()
    db = duckdb.connect(database or ":memory:", read_only=read_only, config={**_OPTIONS, **spill})
    if database and is_new:
        database.chmod(PRIVATE_FILE)
    db.execute("set enable_progress_bar = false")
    if database or os.environ.get(LIMIT_VARIABLE):
        try:
            db.execute("set memory_limit = ?", [memory_limit(db)])
        except duckdb.Error as error:
            db.close()
            raise BadgelinkError(f"{LIMIT_VARIABLE} must be an amount of memory, such as 4GB.") from error
    return db


def records(db: duckdb.DuckDBPyConnection, query: str, parameters: object = None) -> list[dict[str, Any]]:
    """The query's rows, each with its values by column name."""
    result = db.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def has_table(db: duckdb.DuckDBPyConnection, name: str) -> bool:
    """A database that an earlier release published may lack some."""
    return (name,) in db.execute("show tables").fetchall()


def edition_order(db: duckdb.DuckDBPyConnection, rows: str = "") -> str:
    """SQL to sort by, for rows that have a `show` and an `edition`. `rows` is their alias with its dot, if need be."""
    if not has_table(db, "editions"):
        return f"{rows}edition"
    places = 'select "show" as of_show, edition as name, (edition_year, position) as place from editions'
    return f'(select place from ({places}) where of_show = {rows}"show" and name = {rows}edition)'


@dataclass(frozen=True)
class Warehouse:
    folder: Path

    @property
    def database(self) -> Path:
        return self.folder / "badgelink.duckdb"

    @property
    def write_ahead_log(self) -> Path:
        return self.folder / "badgelink.duckdb.wal"

    @property
    def store(self) -> Path:
        return self.folder / "decisions.sqlite"

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def work(self) -> Path:
        """The private folder in which runs build."""
        return self.folder / "work"

    @property
    def working_database(self) -> Path:
        return Warehouse(self.work).database

    @property
    def ledger(self) -> Path:
        return self.work / "ledger.json"

    def clear_work(self) -> None:
        """Delete the working tables. The next run builds them again, starting from the published rows."""
        if self.work.exists():
            shutil.rmtree(self.work)

    def create(self) -> None:
        """Make the folder if there is none, private to its owner. One that exists keeps its permissions."""
        make_folder(self.folder)

    def read(self) -> duckdb.DuckDBPyConnection:
        """Open the last published database, read-only."""
        if not self.database.exists():
            raise BadgelinkError(
                f"{self.folder} holds no warehouse. Build one with `badgelink run`, or name it with --warehouse."
            )
        try:
            return connect(self.database, read_only=True)
        except duckdb.IOException as error:
            raise BadgelinkError(
                f"{self.database} cannot be opened: {error}\n"
                "Close any program that has it open for writing, or rebuild it with `badgelink run`."
            ) from error

    def require_model(self, db: duckdb.DuckDBPyConnection, tables: Iterable[str]) -> None:
        """Stop if the published `db` lacks any of these tables of the stored model, as an earlier release's does."""
        if not {(name,) for name in tables} <= set(db.execute("show tables").fetchall()):
            raise BadgelinkError(f"{self.folder} holds no stored model yet. Do a `badgelink run` first.")

    def clear_leftovers(self) -> None:
        """Delete what killed commands have left: the drafts of their files, and rows that they spilt to disk."""
        remove_drafts(self.folder)
        for folder in self.folder.glob(f"{_SPILL}*"):
            shutil.rmtree(folder, ignore_errors=True)
