"""Dagster's SQLite event log, made quick enough for a command that should take seconds.

Dagster connects, compiles the statement and syncs the disk anew for each of a run's few hundred events.
This keeps the connections open instead. The files are the same, and the UI reads them with Dagster's own class.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Self

import dagster as dg
import sqlalchemy
from dagster._core.instance.ref import InstanceRef
from dagster._core.storage.event_log import SqliteEventLogStorage

INDEX = "index"


class KeptOpenEventLog(SqliteEventLogStorage):
    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        self._engines: dict[str, sqlalchemy.Engine] = {}
        self._tables: set[str] = set()
        super().__init__(base_dir, inst_data)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    def run_connection(self, run_id: str | None = None) -> AbstractContextManager[sqlalchemy.Connection]:
        return self._kept_open(str(run_id))

    def index_connection(self) -> AbstractContextManager[sqlalchemy.Connection]:
        return self._kept_open(INDEX)

    def has_table(self, table_name: str) -> bool:
        if table_name not in self._tables and super().has_table(table_name):
            self._tables.add(table_name)
        return table_name in self._tables

    def dispose(self) -> None:
        for engine in self._engines.values():
            engine.dispose()
        super().dispose()

    @contextmanager
    def _kept_open(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        if shard not in self._engines:
            with super().run_connection(shard):  # makes the shard's tables
                pass
            engine = sqlalchemy.create_engine(self.conn_string_for_shard(shard), connect_args={"timeout": 30})
            # With SQLite's write-ahead log, a power cut can then lose the last events, but not spoil the file.
            sqlalchemy.event.listen(engine, "connect", lambda sqlite, _: sqlite.execute("pragma synchronous = normal"))
            self._engines[shard] = engine
        with self._engines[shard].begin() as connection:
            yield connection


def open_instance(home: Path) -> dg.DagsterInstance:
    config = {"base_dir": str(home / "history" / "runs")}
    storage = {"module": __name__, "class": KeptOpenEventLog.__name__, "config": config}
    return dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(home), overrides={"event_log_storage": storage}))
