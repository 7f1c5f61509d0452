"""The database that a run builds, which this process and dbt's take turns to hold."""

import glob
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from badgelink.assets.linkage.arrays.memory import give_back_memory
from badgelink.assets.pipeline.dbt import Dbt
from badgelink.assets.pipeline.tables import Table, declared_tables
from badgelink.assets.warehouse import Warehouse, connect, memory_limit

_WHILE_LINKING = "600MB"


class Draft:
    def __init__(self, files: Warehouse, dbt: Dbt) -> None:
        self.files = files
        self._dbt = dbt
        self._db: duckdb.DuckDBPyConnection | None = None

    @property
    def db(self) -> duckdb.DuckDBPyConnection:
        if self._db is None:
            self._db = connect(self.files.database)
        return self._db

    @contextmanager
    def holding_little(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """For work outside DuckDB that needs the memory more than its cache does."""
        self.db.execute("set memory_limit = ?", [_WHILE_LINKING])
        yield self.db
        give_back_memory()
        self.db.execute("set memory_limit = ?", [memory_limit()])

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None

    def copy(self, published: Warehouse) -> None:
        shutil.copyfile(published.database, self.files.database)

    def keep_only(self, editions: Sequence[str]) -> None:
        """Drop all that is built afresh by every run, and the staged rows of every other edition."""
        for name, table in declared_tables().items():
            if table.is_kept_by_edition:
                self.db.execute(
                    f"""delete from {name} where not list_contains(?, "show" || '/' || edition)""", [editions]
                )
            elif not table.is_raw:
                self.db.execute(f"drop {'view' if table.materialized == 'view' else 'table'} {name}")
        self.db.execute("checkpoint")  # frees their blocks for reuse, or the file would grow

    def write(self, table: Table, rows: pa.Table) -> None:
        """Add rows in their declared types. Columns that are missing or undeclared are left for the check to find."""
        types = {column.name: column.type for column in table.columns if column.name in rows.column_names}
        casts = ", ".join(f'"{name}"::{type_} as "{name}"' for name, type_ in types.items())
        self.db.register("new_rows", rows)
        select = f"select * replace ({casts}) from new_rows"
        if table.is_kept_by_edition:
            self.db.execute(f"create table if not exists {table.name} as {select} limit 0")
            self.db.execute(f"insert into {table.name} by name {select}")
        else:
            self.db.execute(f"create table {table.name} as {select}")
        self.db.unregister("new_rows")

    def expose(self, name: str, file: Path) -> None:
        """Let dbt read a Parquet file as a table, without its rows entering the database's file."""
        self.db.read_parquet(glob.escape(str(file)), hive_partitioning=False).create_view(name)

    def drop_raw(self) -> None:
        for name, table in declared_tables().items():
            if table.is_raw:
                self.db.execute(f"drop view {name}")

    def hand_to_dbt(self, models: Sequence[Table]) -> None:
        self.close()
        give_back_memory()  # or this process sits on gigabytes while dbt's needs them
        self._dbt.start(self.files.database, [model.name for model in models])

    def wait_for_dbt(self) -> None:
        self._dbt.wait()
