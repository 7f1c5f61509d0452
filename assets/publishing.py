"""Readers must always find the last good warehouse, so it is never changed in place.

One writer at a time fills a private draft, and a rename then makes the result visible. Whatever stops the writer
before that, the published files are as they were, and the next writer clears away what was left.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection
from filelock import FileLock, Timeout

from badgelink.assets.files import PRIVATE_FILE, sync_folder
from badgelink.assets.text import sql_literal
from badgelink.assets.warehouse import Warehouse

_DRAFT = ".badgelink-draft-"


@contextmanager
def locked(warehouse: Warehouse, *, timeout: float | None = None) -> Iterator[None]:
    """Be the warehouse's only writer. If another is still at work after `timeout` seconds, raise `filelock.Timeout`."""
    warehouse.create()
    lock = FileLock(warehouse.folder.resolve() / ".lock", is_singleton=True)  # so that its holder may take it again
    try:
        lock.acquire(timeout or 0)
    except Timeout:
        if timeout is not None:
            raise
        print(f"Waiting for another badgelink command to finish with {warehouse.folder}", file=sys.stderr, flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def drafting(warehouse: Warehouse) -> Iterator[Warehouse]:
    """Hold the warehouse's lock, and give an empty private warehouse that is deleted afterwards."""
    with locked(warehouse):
        for abandoned in warehouse.folder.glob(f"{_DRAFT}*"):
            shutil.rmtree(abandoned)
        with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=warehouse.folder) as folder:
            yield Warehouse(Path(folder).resolve())


@contextmanager
def attached(db: DuckDBPyConnection, database: Path) -> Iterator[str]:
    """Make a draft's database, in a format that DuckDB 1.4 reads too. Gives its name within `db`."""
    db.execute(f"attach {sql_literal(database)} as draft (read_write, storage_version 'v1.4.0')")
    yield "draft"
    db.execute("detach draft")


def publish(draft: Warehouse, warehouse: Warehouse) -> None:
    """Put the draft's database, which must be closed, and its report in place of the published ones."""
    if draft.write_ahead_log.exists():
        # DuckDB closes without complaint when the disk has no room to fold its log into the file.
        raise OSError(f"{draft.database} was not written in full. Check that the disk has room, and try again.")
    moves = [(draft.database, warehouse.database), (draft.report, warehouse.report)]
    moves = [(source, target) for source, target in moves if source.exists()]
    for source, _ in moves:
        source.chmod(PRIVATE_FILE)
        with source.open("rb+") as file:
            os.fsync(file.fileno())
    # A shell that opened the old file for writing leaves a log, which readers would replay on the new one.
    warehouse.write_ahead_log.unlink(missing_ok=True)
    for source, target in moves:
        source.replace(target)
    sync_folder(warehouse.folder)
