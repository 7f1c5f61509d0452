"""Replacing editions' rows in the working database with what their files hold now."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock

import dagster as dg
from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store.loading import load_edition, remember, remember_only_refusals
from badgelink.assets.text import counted, printable
from badgelink.assets.working.inputs import file_versions, files_version
from badgelink.assets.working.losses import Size, refuse_loss, sizes_held
from badgelink.assets.working.versions import name_of, version_for
from badgelink.assets.working.work import Work

_CAUSES_SHOWN = 10
_READERS = 3  # each holds a whole edition in memory


class EditionsRefused(BadgelinkError):
    def __init__(self, reasons: Mapping[str, str]) -> None:
        super().__init__("\n".join(reasons.values()))
        self.reasons = reasons  # by edition


def load_editions(
    work: Work, editions: Sequence[str], specs: Sequence[dg.AssetSpec], inputs: Mapping[str, str]
) -> dict[str, str]:
    """Load these editions into these assets' tables. Gives the reason for each edition that was refused."""
    loader = _Loader(work, specs, inputs, sizes_held(work.db))
    work.db.begin()
    with ThreadPoolExecutor(_READERS) as readers:
        # An edition that has gone comes last, as it may turn out to have been renamed.
        for is_present in (True, False):
            list(readers.map(loader.attempt, [each for each in editions if (each in work.editions) == is_present]))
    work.db.commit()
    for (table, edition), version in loader.versions.items():
        work.ledger.record(table, edition, version)
        work.ledger.refused.pop(edition, None)
    return dict(sorted(loader.refusals.items()))


def require_registrations(work: Work) -> None:
    """There is nothing to link, and the files' notes say why."""
    if work.count("raw_registrations"):
        return
    causes = [note for notes in notes_on(work.db).values() for note in notes]
    problem = f"{work.data} holds no registrations. Add an export with a row, and a name, for each person."
    raise BadgelinkError("\n  ".join([problem, *causes[:_CAUSES_SHOWN]]))


def notes_on(db: DuckDBPyConnection) -> dict[str, list[str]]:
    """For each edition, the files that were skipped or noted and the rows that were set aside, with the reasons."""
    notes = defaultdict(list)
    noted = """select "show" || '/' || edition, source_file, note from source_files where note is not null order by 2"""
    for edition, file, note in db.sql(noted).fetchall():
        notes[edition].append(printable(f"{file}: {note}"))
    rejected = """select "show" || '/' || edition, source_file, reason, count(*), min(source_line)
                  from rejected_rows group by all order by all"""
    for edition, file, reason, rows, line in db.sql(rejected).fetchall():
        notes[edition].append(printable(f"{file}: {counted(rows, 'row')} set aside, from line {line}: {reason}."))
    return dict(notes)


@dataclass
class _Loader:
    work: Work
    specs: Sequence[dg.AssetSpec]
    inputs: Mapping[str, str]
    held: dict[str, Size]
    versions: dict[tuple[str, str], str | None] = field(default_factory=dict)  # by table and edition
    refusals: dict[str, str] = field(default_factory=dict)
    turn: Lock = field(default_factory=Lock)  # editions are read side by side, and written one at a time

    def attempt(self, edition: str) -> None:
        tried = files_version(self.work, edition)
        try:
            if self.work.arrived.get(edition, tried) != tried:
                raise BadgelinkError(f"{edition} changed after this run was asked for, and may still be arriving.")
            if edition in self.work.editions:
                self._load(edition)
            else:
                self._guard(edition, [edition], None)
                with self.turn:
                    self._remove(edition)
        except (BadgelinkError, PermissionError, FileNotFoundError) as error:
            kept = " Its last good rows are kept." if edition in self.held else ""
            self.refusals[edition], self.work.ledger.refused[edition] = printable(f"{error}{kept}"), tried

    def _load(self, edition: str) -> None:
        work = self.work
        inputs = {**self.inputs, **file_versions(work.editions[edition])}  # before the files are read
        loaded = load_edition(work.warehouse, work.editions[edition], work.settings, work.editions)
        size = Size(len(loaded.rows.raw_registrations), len(loaded.rows.raw_scans))
        try:
            self._guard(edition, [edition, *loaded.renamed_from], size)
        except BadgelinkError:
            remember_only_refusals(work.warehouse, loaded)
            raise
        loaded = remember(work.warehouse, loaded)
        with self.turn:
            for name in (edition, *loaded.renamed_from):
                self._remove(name)
            for spec in self.specs:
                table = name_of(spec.key)
                with work.showing(getattr(loaded.rows, table)) as rows:
                    work.db.execute(f"insert into {table} by name from {rows}")
                self.versions[table, edition] = version_for(spec, edition, work.ledger, inputs)

    def _guard(self, edition: str, names: Sequence[str], now: Size | None) -> None:
        if not self.work.accept_loss:
            for name in names:
                refuse_loss(edition, self.held.get(name, Size()), now)

    def _remove(self, edition: str) -> None:
        self.held.pop(edition, None)
        for table in (name_of(spec.key) for spec in self.specs):
            self.versions[table, edition] = None
            if edition in self.work.ledger.editions(table):
                self.work.db.execute(f'delete from {table} where "show" = ? and edition = ?', edition.split("/"))
