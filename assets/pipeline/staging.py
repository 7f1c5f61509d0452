"""Changed editions, from their files into the draft."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from threading import Lock

import pyarrow as pa
import pyarrow.parquet as pq

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.editions import Edition
from badgelink.assets.intake.tables import SCHEMAS
from badgelink.assets.pipeline.build import Build
from badgelink.assets.pipeline.plan import Plan
from badgelink.assets.pipeline.tables import declared_tables, tables_of
from badgelink.assets.store.loading import load_edition, remember
from badgelink.assets.text import printable

READERS = 3  # each holds a whole edition in memory
ROW_GROUP = 60_000  # DuckDB shares a file among its threads by row groups


def start_draft(build: Build) -> None:
    """Begin from the published database where some of it can be kept, and otherwise from nothing."""
    if build.plan.to_keep:
        build.draft.copy(build.warehouse)
        if build.plan.is_current:
            read_editions(build)  # none, but the raw tables have to exist for their checks
        else:
            build.draft.keep_only(build.plan.to_keep)


def read_editions(build: Build) -> None:
    # One file a table. From several, DuckDB guesses the size by the first, and may join the wrong way round.
    files = {
        table.name: build.draft.files.folder / f"{table.name}.parquet" for table in tables_of("intake") if table.is_raw
    }
    with ExitStack() as stack:
        writers = {name: stack.enter_context(_writer(name, path)) for name, path in files.items()}
        readers = stack.enter_context(ThreadPoolExecutor(READERS))
        build.file_notes = list(readers.map(partial(_read, build, writers, Lock()), build.plan.to_read))
    for name, path in files.items():
        build.draft.expose(name, path)


def take_inventory(build: Build) -> None:
    """Record what became of each file, and what this run was given."""
    for table in tables_of("intake"):
        if build.file_notes and not table.is_raw:
            build.draft.write(table, pa.concat_tables(edition[table.name] for edition in build.file_notes))
    _require_registrations(build)
    build.draft.write(declared_tables()["run_info"], _run_info(build.plan))


def _read(build: Build, writers: Mapping[str, pq.ParquetWriter], turn: Lock, edition: Edition) -> dict[str, pa.Table]:
    """Put an edition's raw rows aside for dbt, and give its other tables, which are small."""
    loaded = load_edition(build.warehouse, edition, build.plan.settings, build.plan.inputs.editions)
    tables = vars(remember(build.warehouse, loaded).rows)
    build.rows_read[edition.key] = {name: len(rows) for name, rows in tables.items()}
    with turn:
        for name, writer in writers.items():
            writer.write_table(tables[name], row_group_size=ROW_GROUP)
    return {name: rows for name, rows in tables.items() if name not in writers}


def _writer(table: str, path: Path) -> pq.ParquetWriter:
    # The file lives for seconds, so nothing is spent on making it small.
    return pq.ParquetWriter(path, SCHEMAS[table], compression="none", use_dictionary=False, write_statistics=False)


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
