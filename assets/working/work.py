"""The working database, in which every asset reads its parents and writes its own tables.

It lasts between runs, in the warehouse's private folder `work`. Nobody but a run reads it: users get a copy of its
public tables, when they are published.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandera.pyarrow as pandera
import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.intake.editions import Edition, find_editions
from badgelink.assets.schemas.tables import sql_types
from badgelink.assets.settings import Settings
from badgelink.assets.warehouse import Warehouse, connect
from badgelink.assets.working.ledger import WHOLE, Ledger


@dataclass
class Work:
    """What the assets of a run share. Get one from `opening.open_work`, which holds the warehouse's lock for it."""

    data: Path
    warehouse: Warehouse
    settings: Settings
    ledger: Ledger
    accept_loss: bool = False
    # An edition named here is loaded only if its files are still at this version, so not while they are being copied.
    arrived: Mapping[str, str] = field(default_factory=dict)
    is_idle: bool = False  # the run was asked for in case tables were stale, and none is
    announce: Callable[[str], None] = lambda group: None  # told the group of each step that starts
    errors: list[Exception] = field(default_factory=list)  # why steps failed, in full; a log may hold less
    _db: DuckDBPyConnection | None = None

    @cached_property
    def editions(self) -> dict[str, Edition]:
        """Those in the data folder, by `show/edition`."""
        return {edition.key: edition for edition in find_editions(self.data)}

    @property
    def known_editions(self) -> list[str]:
        """Those in the data folder, and those that have left it but of which a table still has rows."""
        held = {edition for versions in self.ledger.versions.values() for edition in versions}
        return sorted({*self.editions, *held} - {WHOLE})

    @property
    def db(self) -> DuckDBPyConnection:
        if self._db is None:
            self._db = connect(self.warehouse.working_database)
        return self._db

    def close(self) -> None:
        """Let go of the file, as dbt needs. `db` opens it again."""
        if self._db is not None:
            self._db.close()
            self._db = None

    def save(self) -> None:
        self.ledger.write(self.warehouse.ledger)

    def write(self, schema: pandera.DataFrameSchema, rows: pa.Table) -> None:
        """Replace a table with these rows, in its declared types. Any other difference is for its check to find."""
        types = sql_types(schema)
        columns = [
            f'"{name}"::{types[name]} as "{name}"' if name in types else f'"{name}"' for name in rows.column_names
        ]
        with self.showing(rows) as new_rows:
            self.db.execute(f"create or replace table {schema.name} as select {', '.join(columns)} from {new_rows}")

    @contextmanager
    def showing(self, rows: pa.Table) -> Iterator[str]:
        """Give a name by which SQL can read these rows."""
        self.db.register("new_rows", rows)
        try:
            yield "new_rows"
        finally:
            self.db.unregister("new_rows")

    def count(self, table: str) -> int:
        return len(self.db.table(table))

    def count_by_edition(self, table: str) -> dict[str, int]:
        return dict(self.db.sql(f"""select "show" || '/' || edition, count(*) from {table} group by all""").fetchall())
