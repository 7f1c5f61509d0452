"""One run's progress through the stages. Only a whole and checked warehouse is worth publishing, so a stage
always follows those before it, whichever assets the run was launched for."""

import re
import sqlite3
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import duckdb
import pyarrow as pa

from badgelink.assets.errors import BadgelinkError, is_interruption
from badgelink.assets.pipeline.checks import Finding
from badgelink.assets.pipeline.dbt import DbtError
from badgelink.assets.pipeline.draft import Draft
from badgelink.assets.pipeline.plan import Plan
from badgelink.assets.warehouse import Warehouse

KEPT = "Nothing was published, and the warehouse is as it was."
SHORTAGES = {  # how DuckDB, SQLite and dbt report each, and its remedy
    "IO Error|I/O error|Could not write|disk is full|No space left|File too large": (
        "A file could not be written. Check that the disk has room, then run again."
    ),
    "Out of Memory": "DuckDB ran out of memory. Allow it more, such as with BADGELINK_MEMORY_LIMIT=12GB.",
}


@dataclass(frozen=True)
class Check:
    asset: str
    name: str
    description: str
    run: Callable[["Build"], Finding]


@dataclass(frozen=True)
class Stage:
    name: str
    doing: str  # how progress is shown
    assets: Sequence[str]
    run: Callable[["Build"], None]
    checks: Sequence[Check]
    inputs: Sequence[str] = ()  # what its Python reads; a dbt model names its own
    start: Callable[["Build"], None] | None = None  # sets work going in another process, which `run` waits for


@dataclass
class Build:
    plan: Plan
    warehouse: Warehouse
    draft: Draft
    stages: Sequence[Stage]
    publish: Callable[[], None]
    announce: Callable[[str], None]
    findings: dict[str, Mapping[Check, Finding]] = field(default_factory=dict)
    rows_read: dict[str, dict[str, int]] = field(default_factory=dict)  # by edition, then by table
    file_notes: list[dict[str, pa.Table]] = field(default_factory=list)  # each edition's source_files and rejected_rows
    summary: str = ""
    failure: Exception | None = None

    def run_through(self, last: Stage) -> Mapping[Check, Finding]:
        """Run the stages up to this one, each once, and give what its checks found. Earlier faults stop it."""
        for position, stage in enumerate(self.stages[: self.stages.index(last) + 1]):
            if stage.name not in self.findings:
                self.raise_any_failure()
                self._run(stage, following=self.stages[position + 1 : position + 2])
        return self.findings[last.name]

    def get_ahead(self) -> None:
        """Go as far as handing over to dbt, which then works while Dagster loads. A failure awaits the first step."""
        first_for_dbt = next(position for position, stage in enumerate(self.stages) if stage.start)
        try:
            with explaining_shortages():
                self.run_through(self.stages[first_for_dbt - 1])
        except Exception as error:
            self.failure = error

    def _run(self, stage: Stage, following: Sequence[Stage]) -> None:
        if not self.plan.is_current:
            if not stage.start:
                self.announce(stage.doing)
            stage.run(self)
        self.findings[stage.name] = {check: check.run(self) for check in stage.checks}
        for each in following:  # started now, so that Dagster records this stage's results in the meantime
            if each.start and not self.faults and not self.plan.is_current:
                self.announce(each.doing)
                each.start(self)

    def finish(self) -> None:
        self.run_through(self.stages[-1])
        self.raise_any_failure()
        if not self.plan.is_current:
            self.publish()

    @property
    def faults(self) -> list[str]:
        return [fault for found in self.findings.values() for finding in found.values() for fault in finding.faults]

    def raise_any_failure(self) -> None:
        if self.failure:
            raise self.failure
        if self.faults:
            raise BadgelinkError("\n  ".join([f"A check failed. {KEPT}", *self.faults]))


@contextmanager
def explaining_shortages() -> Iterator[None]:
    """A full disk or too little memory is the user's to put right, whichever library meets it."""
    try:
        yield
    except OSError as error:
        raise BadgelinkError(f"{error}. Check the disk's room and the folder's permissions. {KEPT}") from error
    except RuntimeError as error:
        if is_interruption(error):
            raise KeyboardInterrupt from None
        raise
    except MemoryError as error:
        raise BadgelinkError(f"The machine ran out of memory. {KEPT}") from error
    except (duckdb.Error, sqlite3.Error, DbtError) as error:
        for signs, remedy in SHORTAGES.items():
            if re.search(signs, str(error)):
                raise BadgelinkError(f"{remedy} {KEPT}") from error
        raise


def for_the_log(error: Exception) -> str:
    """An error without any value from the data, which only our own messages are sure to leave out."""
    if isinstance(error, BadgelinkError):
        return str(error)
    place = "".join(traceback.format_tb(error.__traceback__))
    return f"{type(error).__name__}, whose message may quote personal data. `badgelink run` shows it.\n{place}"
