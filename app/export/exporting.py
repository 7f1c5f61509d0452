"""One export: the tables always, and a CRM's files only when labels vouch for the merges that they ask for."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from badgelink.app.export import crm, tables
from badgelink.app.export.changes import changes_between, snapshot
from badgelink.app.export.feeds import find_feed
from badgelink.assets.files import make_folder, replacing, sync_folder
from badgelink.assets.reports.precision import SAMPLE_SIZE, verdict
from badgelink.assets.reports.sheets import write_csv, write_workbook
from badgelink.assets.safeguards import read_safely, refuse_data_folder
from badgelink.assets.store.exports import record_export
from badgelink.assets.warehouse import Warehouse


@dataclass(frozen=True)
class Export:
    rows: dict[Path, int]
    changes: Counter[str]
    withheld: str | None  # why there is no changes file
    since: str  # from when the changes count


def export(
    warehouse: Warehouse, folder: Path, suffix: str, feed_name: str | None, *, is_unchecked: bool, is_from_scratch: bool
) -> Export:
    rows, writes = {}, []
    with read_safely(warehouse) as db, ThreadPoolExecutor(2) as writers:  # files are written while the next is queried
        erasures = tables.erasures(warehouse)
        refuse_data_folder(db, folder)
        withheld = None if is_unchecked else _objection(db, warehouse)
        feed = find_feed(warehouse, db, folder, feed_name, is_from_scratch)
        make_folder(folder)

        def write(name: str, table: pa.Table) -> None:
            rows[path := folder / f"{name}.{suffix}"] = len(table)
            writes.append(
                writers.submit(copy_context().run, write_table, table, path)
            )  # which says where to note drafts

        write("people", people := tables.people(db))
        for name, query in tables.queries(db).items():
            write(name, db.sql(query).to_arrow_table())
        write("erasures", erasures)
        for source in crm.sources(db):
            imports = {} if withheld else crm.imports_for(db, source, tables.carried_values(db))
            for name in crm.FILES:
                (folder / f"{source}-{name}.{suffix}").unlink(missing_ok=True)  # or it could pass for this export's
            for name, table in imports.items():
                write(f"{source}-{name}", table)
        now = {} if withheld else snapshot(db, people, erasures)
        changes = None if withheld else changes_between(db, feed.last, now)
    for each in writes:
        each.result()
    _set_aside(path := folder / f"changes.{suffix}")
    if changes is None:
        return Export(rows, Counter(), withheld, feed.since)
    write_table(changes, path)
    # Only once the file is on disk: after a failure, changes are told twice rather than never.
    record_export(warehouse, feed.key, now)
    return Export(rows | {path: len(changes)}, Counter(changes["change"].to_pylist()), None, feed.since)


def _objection(db: DuckDBPyConnection, warehouse: Warehouse) -> str | None:
    judged = verdict(db, warehouse)
    if judged.contradicts:
        return judged.message
    if judged.labels < SAMPLE_SIZE:
        return (
            f"Merges in a CRM are hard to undo, so that file needs {SAMPLE_SIZE} labels, and there are "
            f"{judged.labels}. Label a sample with `badgelink audit`."
        )
    return None


def _set_aside(path: Path) -> None:
    """Changes are told once, and the last file may not have reached the CRM yet, so it is never overwritten."""
    if path.is_file():
        written = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        make_folder(earlier := path.parent / "earlier")
        path.rename(earlier / f"{written:%Y-%m-%dT%H%M%S.%fZ}{path.suffix}")
        sync_folder(earlier)


def write_table(table: pa.Table, path: Path) -> None:
    match path.suffix:
        case ".csv":
            write_csv(table, path)
        case ".xlsx":
            # Without the name of a source of contacts, which may be too long for a sheet or hold a bracket.
            write_workbook({path.stem.rpartition("-")[2]: table}, path)
        case _:
            with replacing(path) as draft:
                pq.write_table(table, draft)
