"""Changed editions, from their files into the draft."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from itertools import count
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from badgelink.assets.erasure.filter import without_erased
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.editions import Edition
from badgelink.assets.intake.reader import read_edition
from badgelink.assets.intake.tables import SCHEMAS
from badgelink.assets.pipeline.build import Build
from badgelink.assets.pipeline.plan import Plan
from badgelink.assets.pipeline.tables import declared_tables, tables_of
from badgelink.assets.reports.text import printable

READERS = 3  # each holds a whole edition in memory


def start_draft(build: Build) -> None:
    """Begin from the published database where some of it can be kept, and otherwise from nothing."""
    if build.plan.to_keep:
        build.draft.copy(build.warehouse)
        if not build.plan.is_current:
            build.draft.keep_only(build.plan.to_keep)
    for table in tables_of("intake"):
        if table.is_raw:  # a file without rows gives the table its columns when no edition is read
            _save(SCHEMAS[table.name].empty_table(), _raw_file(build, table.name, 0))
            build.draft.expose(table, _raw_file(build, table.name, 0).parent)


def read_editions(build: Build) -> None:
    with ThreadPoolExecutor(READERS) as readers:
        build.file_notes = list(readers.map(partial(_read, build), build.plan.to_read, count(1)))


def take_inventory(build: Build) -> None:
    """Record what became of each file, and what this run was given."""
    for table in tables_of("intake"):
        if build.file_notes and not table.is_raw:
            build.draft.write(table, pa.concat_tables(edition[table.name] for edition in build.file_notes))
    _require_registrations(build)
    build.draft.write(declared_tables()["run_info"], _run_info(build.plan))


def _read(build: Build, edition: Edition, number: int) -> dict[str, pa.Table]:
    """Put an edition's raw rows aside for dbt, and give its other tables, which are small."""
    tables = dict(vars(without_erased(build.warehouse, read_edition(edition, build.plan.settings))))
    build.rows_read[edition.key] = {name: len(rows) for name, rows in tables.items()}
    for table in tables_of("intake"):
        if table.is_raw and len(rows := tables.pop(table.name)):
            _save(rows, _raw_file(build, table.name, number))
    return tables


def _run_info(plan: Plan) -> pa.Table:
    row = {
        "version": version("badgelink"),
        "data_folder": str(plan.data),
        "settings": plan.settings.model_dump_json(),
        "merge_at": plan.settings.model.merge_at,
        "review_at": plan.settings.model.review_at,
        "built_at": datetime.now(UTC).replace(tzinfo=None, microsecond=0),
        "stray_files": plan.stray_files,
    }
    return pa.Table.from_pylist([row])


def _raw_file(build: Build, table: str, number: int) -> Path:
    return build.draft.files.folder / table / f"{number:06}.parquet"


def _save(rows: pa.Table, path: Path) -> None:
    # The file lives for seconds, so nothing is spent on making it small.
    path.parent.mkdir(exist_ok=True)
    pq.write_table(rows, path, row_group_size=60_000, compression="none", use_dictionary=False, write_statistics=False)


def _require_registrations(build: Build) -> None:
    files = build.draft.db.sql(
        "select source_file, rows_accepted, rows_rejected, note from source_files where kind != 'scans' order by 1"
    ).fetchall()
    if any(accepted for _, accepted, _, _ in files):
        return
    causes = [
        f"{name}: {f'every row was set aside ({rejected:,})' if rejected else note or 'no rows'}"
        for name, _, rejected, note in files[:10]
    ]
    problem = f"{build.plan.data} holds no registrations. Add an export with a row, and a name, for each person."
    raise BadgelinkError("\n  ".join([problem, *map(printable, causes)]))
