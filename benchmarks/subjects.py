"""A labelled portfolio under test. Everything that a benchmark writes goes to the subject's scratch folder."""

import shutil
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import duckdb

from badgelink.assets.warehouse import Warehouse
from benchmarks.processes import BADGELINK, Cost, measure, typical
from benchmarks.scoring import Figures, score

Table = list[tuple[object, ...]]  # headings first


@dataclass(frozen=True)
class Bench:
    scratch: Path
    repeat: int
    splink: Path
    merge_at: float | None = None

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def simulated(self, rows: int, mix: str) -> "Subject":
        folder = self.folder()
        measure(BADGELINK, "sample", folder, "--rows", rows, "--mix", mix)
        return Subject(self, f"{rows:,} simulated registrations, {mix} mix", folder)

    def run(self, data: Path, warehouse: Path) -> Cost:
        cut_off = ("--merge-at", self.merge_at) if self.merge_at else ()
        return measure(BADGELINK, "run", data, "--warehouse", warehouse, *cut_off)


@dataclass(frozen=True)
class Subject:
    bench: Bench
    name: str
    folder: Path

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @cached_property
    def first_run(self) -> tuple[Warehouse, Cost]:
        """Runs into an empty warehouse, made once for all the parts."""
        warehouse, costs = self.bench.folder(), []
        for _ in range(self.bench.repeat):
            shutil.rmtree(warehouse)
            costs.append(self.bench.run(self.data, warehouse))
        return Warehouse(warehouse), typical(costs)

    def warehouse_copy(self) -> Warehouse:
        return Warehouse(shutil.copytree(self.first_run[0].folder, self.bench.folder() / "warehouse"))

    def data_copy(self) -> Path:
        """Writable, even where the original is not."""
        copy = self.bench.folder()
        for file in filter(Path.is_file, self.data.rglob("*")):
            (copy / file.relative_to(self.data)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy / file.relative_to(self.data))
        return copy

    def score(self, database: Path) -> Figures:
        with duckdb.connect(database, read_only=True) as db:
            db.execute("set enable_progress_bar = false")
            return score(self.folder / "truth", db)
