"""The warehouse folder: where its files are, and how its database is opened."""

from dataclasses import dataclass
from pathlib import Path

import duckdb

from badgelink.assets.errors import BadgelinkError

# Nothing leaves the machine, so DuckDB may not fetch an extension.
DUCKDB_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}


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

    def read(self) -> duckdb.DuckDBPyConnection:
        """Open the last published database, read-only."""
        if not self.database.exists():
            raise BadgelinkError(
                f"{self.folder} holds no warehouse. Build one with `badgelink run`, or name it with --warehouse."
            )
        try:
            db = duckdb.connect(self.database, read_only=True, config=DUCKDB_CONFIG)
        except duckdb.IOException as error:
            raise BadgelinkError(
                f"{self.database} cannot be opened: {error}\n"
                "Close any program that has it open for writing, or rebuild it with `badgelink run`."
            ) from error
        db.execute("set enable_progress_bar = false")
        return db
