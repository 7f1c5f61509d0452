"""What cannot be rebuilt from the input lives in a SQLite file beside the database, which no run replaces.

Version N of the store is version N - 1 plus the scripts in `migrations/N/`. A released script is never edited.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.files import PRIVATE_FILE
from badgelink.assets.warehouse import Warehouse

MIGRATIONS = Path(__file__).parent / "migrations"
VERSION = 3
WAIT_SECONDS = 30

# A run reads the tables of these scripts, so a change to any of them must change the revision.
RUN_INPUTS = {"corrections.sql", "decisions.sql", "erasures.sql", "labels.sql", "samples.sql"}
# Random, not a count: a store restored from a backup must not reach a token that a run has already seen.
_REVISE = "update revision set token = hex(randomblob(8))"


@contextmanager
def open_store(warehouse: Warehouse, *, lock: bool = False) -> Iterator[sqlite3.Connection]:
    """Open the store at the current version. Writes are on disk when the block ends, or undone if it raises.

    With `lock`, no other process writes during the block, so what is read there still holds when it is written to.
    """
    warehouse.create()
    if not warehouse.store.exists():
        warehouse.store.touch(PRIVATE_FILE)
    try:
        with closing(sqlite3.connect(warehouse.store, timeout=WAIT_SECONDS, isolation_level="IMMEDIATE")) as store:
            # The default rollback journal is kept: a write-ahead log would hold on to deleted rows.
            store.executescript("pragma secure_delete = on; pragma synchronous = extra; pragma foreign_keys = on")
            store.execute("pragma temp_store = memory")
            _upgrade(store, warehouse.store)
            with store:
                if lock:
                    store.execute("begin immediate")
                yield store
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise  # faults in the code, not in the file
    except sqlite3.DatabaseError as error:
        raise BadgelinkError(
            f"{warehouse.store} cannot be used: {error}. Close any other program that has it open, and check that "
            "it can be written to and the disk has room. If it is damaged, restore it from a backup: "
            "it cannot be rebuilt from the input."
        ) from error


def revision(warehouse: Warehouse) -> str:
    """A token that changes with each decision, correction, label, sample or erasure. It is empty until the first."""
    if not warehouse.store.exists():
        return ""
    with open_store(warehouse) as store:
        return read_revision(store)


def revise(store: sqlite3.Connection) -> None:
    """Change the revision, after a write that the next run must heed and that no trigger watches."""
    store.execute(_REVISE)


def read_revision(store: sqlite3.Connection) -> str:
    return str(store.execute("select token from revision").fetchone()[0])


def _upgrade(store: sqlite3.Connection, path: Path) -> None:
    if _version(store, path) == VERSION:
        return
    with store:
        store.execute("begin immediate")
        # Read again under the lock: another process may have upgraded the file meanwhile.
        for version in range(_version(store, path) + 1, VERSION + 1):
            for script in sorted((MIGRATIONS / str(version)).glob("*.sql")):
                _apply(store, script)
        store.execute(f"pragma user_version = {VERSION}")


def _version(store: sqlite3.Connection, path: Path) -> int:
    version = int(store.execute("pragma user_version").fetchone()[0])
    if version > VERSION:
        raise BadgelinkError(f"{path} was written by a newer badgelink. Upgrade badgelink to open it.")
    return version


def _apply(store: sqlite3.Connection, script: Path) -> None:
    before = _tables(store)
    # One statement at a time, because executescript would commit the upgrade half done.
    statement = ""
    for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            store.execute(statement)
            statement = ""
    store.execute(statement)
    if script.name in RUN_INPUTS:
        for table in sorted(_tables(store) - before):
            _watch(store, table)


def _tables(store: sqlite3.Connection) -> set[str]:
    query = "select name from sqlite_master where type = 'table' and name not like 'sqlite_%'"
    return {name for (name,) in store.execute(query)}


def _watch(store: sqlite3.Connection, table: str) -> None:
    for change in ("insert", "update", "delete"):
        store.execute(f"create trigger revise_on_{table}_{change} after {change} on {table} begin {_REVISE}; end")
