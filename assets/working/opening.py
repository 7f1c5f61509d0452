"""Getting the working database ready for a run, whatever has happened to it since the last one."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from badgelink.assets.files import make_folder
from badgelink.assets.publishing import locked
from badgelink.assets.safeguards import safeguard
from badgelink.assets.schemas.exports import LOADED
from badgelink.assets.schemas.tables import arrow_schema, sql_types
from badgelink.assets.settings import Settings
from badgelink.assets.text import sql_literal
from badgelink.assets.warehouse import Warehouse
from badgelink.assets.working.failures import explaining_shortages
from badgelink.assets.working.fingerprints import code_fingerprint
from badgelink.assets.working.ledger import Ledger, stamp
from badgelink.assets.working.work import Work

REPORT = "report"  # the asset that publishes


@contextmanager
def open_work(
    data: Path, warehouse: Warehouse, settings: Settings, *, afresh: bool = False, timeout: float | None = None
) -> Iterator[Work]:
    """Hold the warehouse's lock, and give its working database. With `afresh`, that is a new file."""
    with locked(warehouse, timeout=timeout), explaining_shortages():
        safeguard(warehouse)
        work = Work(data.resolve(), warehouse, settings, Ledger.read(warehouse.ledger))
        try:
            if afresh or work.ledger.code != code_fingerprint() or not warehouse.working_database.exists():
                _start_afresh(work)
            else:
                _notice_changes(work)
            _follow_extras(work)
            for edition in work.ledger.refused.keys() - work.known_editions:
                del work.ledger.refused[edition]
            yield work
        finally:
            work.close()
            work.ledger.stamps["working"] = _working_stamp(warehouse)
            with suppress(OSError):  # on a full disk, the next run then trusts no table
                work.save()


def published_stamp(warehouse: Warehouse) -> list[int]:
    return stamp(warehouse.database, warehouse.write_ahead_log, warehouse.report)


def _working_stamp(warehouse: Warehouse) -> list[int]:
    return stamp(warehouse.working_database, Warehouse(warehouse.work).write_ahead_log)


def _notice_changes(work: Work) -> None:
    """A run that was killed, or dbt run by hand, may have left any table other than the ledger says.

    And once the published database is deleted, nothing shows that the store is the one that gave the rows their keys.
    """
    is_deleted = work.ledger.published_rows and not work.warehouse.database.exists()
    if is_deleted or work.ledger.stamps.get("working") != _working_stamp(work.warehouse):
        work.ledger.published_rows = ""
        for table in work.ledger.versions:
            work.ledger.distrust(table)
    if work.ledger.stamps.get("published") != published_stamp(work.warehouse):
        work.ledger.distrust(REPORT)


def _start_afresh(work: Work) -> None:
    """Begin with the published rows, so that an edition whose files cannot be read now is not lost."""
    work.ledger = Ledger()
    work.warehouse.clear_work()
    make_folder(work.warehouse.work)
    for model in LOADED:
        work.write(model.to_schema(), arrow_schema(model.to_schema()).empty_table())
    if work.warehouse.database.exists():
        # A copy can be opened even while somebody holds the original for writing.
        copy = work.warehouse.work / "published.duckdb"
        shutil.copyfile(work.warehouse.database, copy)
        _restore(work, copy)
        copy.unlink()
    held = work.db.sql("""select distinct "show" || '/' || edition from source_files""").fetchall()
    for model in LOADED:
        work.ledger.versions[model.Config.name] = {edition: "restored" for (edition,) in held}
    work.ledger.code = code_fingerprint()


def _restore(work: Work, published: Path) -> None:
    db = work.db
    try:
        db.execute(f"attach {sql_literal(published)} as published (read_only)")
    except duckdb.IOException:
        return  # it is damaged, and the run will replace it
    for model in LOADED:
        table = model.Config.name
        source = f"published.{table.removeprefix('raw_')}"
        columns = [f'"{name}"' for name in db.sql(f"from {source}").columns if name in sql_types(model.to_schema())]
        db.execute(f"insert into {table} by name select {', '.join(columns)} from {source}")
    [(version, settings)] = db.sql("select version, settings from published.run_info").fetchall()
    db.execute("detach published")
    work.ledger.extras = sorted(json.loads(settings)["extra"])
    if version == "0.1.0":  # it took a yes to marketing for a yes to sharing
        db.execute("update raw_registrations set has_consent = null where has_consent")


def _follow_extras(work: Work) -> None:
    """Rows list their [extra] values by position, so those that are not read again are put in the new order."""
    before, now = work.ledger.extras, sorted(work.settings.extra)
    if before != now:
        values = [f"extras[{before.index(heading) + 1}]" if heading in before else "null" for heading in now]
        work.db.execute(f"update raw_registrations set extras = {f'[{chr(44).join(values)}]' if now else 'null'}")
        for edition in work.ledger.editions("raw_registrations"):
            work.ledger.record("raw_registrations", edition, f"reordered for {now}")
        work.ledger.extras = now
