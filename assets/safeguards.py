"""What every command passes through before it publishes or hands out data.

An erasure is first recorded in the store, and only then carried out on the warehouse's files. So whatever stops it
half way, the next command finds it here and finishes it.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from badgelink.assets import publishing
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.last_run import data_folder
from badgelink.assets.store.stamps import lags_erasures, require_store, require_store_file, stamp
from badgelink.assets.warehouse import Warehouse, connect


def read_safely(warehouse: Warehouse) -> DuckDBPyConnection:
    """The published database, read-only, once `safeguard` has passed it."""
    with ExitStack() as opened:
        db = opened.enter_context(warehouse.read())
        if not is_unfinished(warehouse, db):
            opened.pop_all()
            return db
    safeguard(warehouse)
    return warehouse.read()


def safeguard(warehouse: Warehouse) -> None:
    """Stop if the store is lost or older than the published database, and finish any erasure that it records."""
    if _has_erasure_to_finish(warehouse):
        with publishing.locked(warehouse):
            if _has_erasure_to_finish(warehouse):  # unless the command that held the lock has seen to it
                with _explaining_write_failures():
                    _finish_erasure(warehouse)


def is_unfinished(warehouse: Warehouse, db: DuckDBPyConnection) -> bool:
    """For a program that keeps the database open: whether it must close it and call `read_safely` again."""
    require_store(warehouse, db)
    return lags_erasures(warehouse, db)


def refuse_data_folder(db: DuckDBPyConnection, folder: Path) -> None:
    if folder.resolve().is_relative_to(data_folder(db)):
        raise BadgelinkError(f"{folder} is in the data folder, where it could replace an export. Choose another.")


def _has_erasure_to_finish(warehouse: Warehouse) -> bool:
    try:
        db = warehouse.read()
    except BadgelinkError:  # deleted, damaged or held by a writer: it hands nothing out, and a run replaces it
        require_store_file(warehouse)
        return False
    with db:
        return is_unfinished(warehouse, db)


def _finish_erasure(warehouse: Warehouse) -> None:
    # Imported here, as they take longer to load than most commands take to run.
    from badgelink.assets.reports.run_report import write_report
    from badgelink.assets.reports.summary import summarise
    from badgelink.assets.store.erased.scrubbing import copy_without_erased
    from badgelink.assets.store.keys.version_1 import adopt_keys

    adopt_keys(warehouse)
    warehouse.clear_work()  # the next run starts a new working database, from the rows that are left
    with publishing.drafting(warehouse) as draft:
        with warehouse.read() as db:
            copy_without_erased(warehouse, db, draft.database)
        with connect(draft.database) as scrubbed:
            # A database of an earlier release may lack what today's report reads. The next run then writes one.
            with suppress(duckdb.BinderException, duckdb.CatalogException):
                write_report(scrubbed, summarise(scrubbed, warehouse), draft.report)
            stamp(warehouse, scrubbed)
        # The stamp says that the erasure is finished, so all else is cleaned before the database takes its place.
        warehouse.clear_leftovers()
        warehouse.report.unlink(missing_ok=True)
        publishing.publish(draft, warehouse)


@contextmanager
def _explaining_write_failures() -> Iterator[None]:
    try:
        yield
    except (OSError, duckdb.Error) as error:
        # DuckDB's messages may quote a value, so only the kind of failure is passed on.
        cause = error if isinstance(error, OSError) else type(error).__name__
        raise BadgelinkError(
            f"An erasure is recorded, but the warehouse could not be rewritten without the person ({cause}). Check the "
            "disk's room, the folder's permissions and BADGELINK_MEMORY_LIMIT. The next command finishes the erasure, "
            "and nothing is handed out until then."
        ) from error
