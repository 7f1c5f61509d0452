"""Any list against the people of a warehouse, with its stored model. The warehouse is only read."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from badgelink.app.lists.results import beside, write
from badgelink.assets.intake.lists import OwnList, Source, path_of, read_list, with_keys
from badgelink.assets.intake.reader import EditionRows
from badgelink.assets.intake.tables import SCHEMAS
from badgelink.assets.last_run import run_settings
from badgelink.assets.linking import LookUp, look_up_rows, prepare_look_up
from badgelink.assets.normalising import Normaliser
from badgelink.assets.reports import explanations
from badgelink.assets.reports.evidence import Evidence, Levels, evidence_of, levels_of
from badgelink.assets.reports.lookup import resolve
from badgelink.assets.safeguards import read_safely
from badgelink.assets.settings import Settings, load_settings
from badgelink.assets.store.erased.filter import without_erased
from badgelink.assets.text import aligned
from badgelink.assets.warehouse import Warehouse

Status = Literal["matched", "review", "unmatched"]
_READING = {"columns", "dates", "encoding"}  # the settings that describe a file, and not the model
_MEANINGS = {"matched": "a known person", "review": "perhaps a known person", "unmatched": "nobody known"}


@dataclass(frozen=True)
class Candidate:
    """A known person whom a row may be."""

    person_id: str
    probability: float
    evidence: Evidence


@dataclass(frozen=True)
class Match:
    """The answer for one row."""

    status: Status
    person_id: str | None  # in review, the likeliest person. None if unmatched
    probability: float  # of the likeliest person
    candidates: tuple[Candidate, ...]  # the likeliest first


@dataclass(frozen=True, repr=False)
class Matches:
    """What `match` found. `matches[n]` is the answer for row n, counted from 0, with its evidence."""

    rows: pa.Table  # the list's own rows and columns, and `person_id`, `match_probability` and `status`
    summary: str  # how the list was read, and the counts. It names nobody
    _candidates: pa.Table
    _levels: Levels
    _inputs: tuple[Path, ...]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, row: int) -> Match:
        row = range(len(self))[row]
        pairs = self._candidates.filter(pc.field("row") == row).sort_by("rank").to_pylist()
        candidates = (
            Candidate(pair["person_id"], pair["match_probability"], evidence_of(self._levels, pair["model"], pair))
            for pair in pairs
        )
        status, person_id, probability = (
            self.rows[name][row].as_py() for name in ("status", "person_id", "match_probability")
        )
        return Match(status, person_id, probability, tuple(candidates))

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save the rows as .csv, .tsv, .parquet or .xlsx."""
        write({"Rows": self.rows}, Path(path), self._inputs)


@dataclass(frozen=True)
class _Model:
    built_from: tuple[int, int]  # which database file
    settings: Settings
    look_up: LookUp
    levels: Levels


@dataclass
class OpenWarehouse:
    """A warehouse to ask questions of. It holds no file open, and always answers from the latest run and erasures."""

    _warehouse: Warehouse
    _model: _Model | None = field(default=None, repr=False)

    def match(self, source: Source) -> Matches:
        """Each row of a file or a table against all the people known. A row has one owner at most, and may be new."""
        path = path_of(source)
        db, model = self._open()
        with db:
            given = read_list(source, _settings_for(path, model.settings))
            candidates = _with_person_ids(db, look_up_rows(db, stored=model.look_up, rows=self._normalised(given)))
        answers = _answers(candidates, len(given.own), model.settings)
        statuses = answers["status"].to_pylist()
        totals = aligned(
            [(f"{statuses.count(name):,}", f"{name}: {words}") for name, words in _MEANINGS.items()], ">", ""
        )
        inputs = (path.absolute(),) if path else ()
        return Matches(beside(given.own, answers), f"{given.account}\n\n{totals}", candidates, model.levels, inputs)

    def match_one(self, record: Mapping[str, object]) -> Match:
        """One person's details by heading, such as `name`, `email` and `company`, as in a row of a list."""
        return self.match(pa.table({heading: [value] for heading, value in record.items()}))[0]

    def explain(self, id: str, other: str | None = None) -> str:
        """What `badgelink explain --all` prints for a person, a registration or a scan, or for two of them."""
        with read_safely(self._warehouse) as db:
            return explanations.explain(db, [resolve(db, each) for each in (id, other) if each is not None], None)

    def _open(self) -> tuple[DuckDBPyConnection, _Model]:
        """The database, and its model, which is loaded again only when a run or an erasure has replaced the file."""
        while True:
            before, db = self._version(), read_safely(self._warehouse)
            if before and before == self._version():
                break
            db.close()
        if self._model is None or self._model.built_from != before:
            try:
                self._model = _load(db, self._warehouse, before)
            except BaseException:
                db.close()
                raise
        return db, self._model

    def _version(self) -> tuple[int, int] | None:
        if not self._warehouse.database.exists():
            return None
        stat = self._warehouse.database.stat()
        return stat.st_ino, stat.st_mtime_ns

    @cached_property
    def _normaliser(self) -> Normaliser:
        return Normaliser()

    def _normalised(self, given: OwnList) -> pa.Table:
        """The rows as `registrations` would have them, keyed by position, and without those of erased people."""
        empty = {name: schema.empty_table() for name, schema in SCHEMAS.items()}
        rows = without_erased(self._warehouse, EditionRows(**empty | {"raw_registrations": given.export.rows}))
        return self._normaliser(with_keys(rows.raw_registrations, given.positions(rows.raw_registrations)))


def open_warehouse(folder: str | os.PathLike[str] = "warehouse") -> OpenWarehouse:
    """Open the folder that `badgelink run` built. Raises `BadgelinkError` if it holds no usable warehouse."""
    warehouse = Warehouse(Path(folder).absolute())
    read_safely(warehouse).close()
    return OpenWarehouse(warehouse)


def _load(db: DuckDBPyConnection, warehouse: Warehouse, version: tuple[int, int]) -> _Model:
    warehouse.require_model(db, prepare_look_up.reads)
    return _Model(version, run_settings(db), prepare_look_up(db), levels_of(db))


def _settings_for(path: Path | None, stored: Settings) -> Settings:
    """Those of the last run, but for what a `badgelink.toml` beside the file says on how to read it."""
    own = load_settings(path.parent) if path else Settings()
    return stored.model_copy(update={name: getattr(own, name) for name in _READING & own.model_fields_set})


def _with_person_ids(db: DuckDBPyConnection, candidates: pa.Table) -> pa.Table:
    db.register("list_candidates", candidates)
    query = "select list_candidates.*, person_id from list_candidates join registration_people using (registration_key)"
    return db.sql(query).to_arrow_table()


def _answers(candidates: pa.Table, size: int, settings: Settings) -> pa.Table:
    """person_id, match_probability and status for every row. The cut-offs work as they do for scans."""
    rows, chances = candidates["row"].to_numpy(), candidates["match_probability"].to_numpy()
    best = np.flatnonzero(candidates["rank"].to_numpy() == 1)
    probability, candidate = np.zeros(size), np.full(size, -1)
    probability[rows[best]], candidate[rows[best]] = chances[best], best
    is_matched = probability >= settings.model.merge_at
    # Six namesakes get a sixth each, and the row is still surely one of theirs.
    is_open = (candidate >= 0) & (np.bincount(rows, chances, size) >= settings.model.review_at)
    return pa.table(
        {
            "person_id": candidates["person_id"].take(pa.array(candidate, mask=~is_open)),
            "match_probability": probability,
            "status": np.select([is_matched, is_open], ["matched", "review"], "unmatched"),
        }
    )
