"""Readers must always find the last good warehouse, so it is never changed in place.

One writer at a time builds in a private folder, and a rename then makes the result visible. Whatever stops the
writer before that, the published files are as they were, and the next writer clears away what was left.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from badgelink.assets.files import PRIVATE_FILE
from badgelink.assets.warehouse import Warehouse


@contextmanager
def drafting(warehouse: Warehouse) -> Iterator[Warehouse]:
    """Hold the warehouse's lock, and give an empty private warehouse that is deleted afterwards."""
    warehouse.create()
    with _locked(warehouse):
        for abandoned in warehouse.folder.glob(".badgelink-draft-*"):
            shutil.rmtree(abandoned)
        # A new name each time: a killed run's dbt may still be writing to the old one for a moment.
        with tempfile.TemporaryDirectory(prefix=".badgelink-draft-", dir=warehouse.folder) as folder:
            yield Warehouse(Path(folder).resolve())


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


@contextmanager
def _locked(warehouse: Warehouse) -> Iterator[None]:
    lock = FileLock(warehouse.folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another badgelink command to finish with {warehouse.folder}", file=sys.stderr, flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
