"""The published warehouse as the page sees it. A run may put a new one in its place at any moment."""

from collections.abc import Iterator
from typing import NamedTuple

from badgelink.app.decisions.worklist import Worklist
from badgelink.app.review.rows import PeoplesRows
from badgelink.app.review.sampled import Sampled
from badgelink.app.review.search import index_people
from badgelink.assets.last_run import extra_headings
from badgelink.assets.reports.model_charts import cut_offs
from badgelink.assets.safeguards import is_unfinished, read_safely
from badgelink.assets.warehouse import Warehouse

QUEUES = {"people": "People", "scan": "Scans", "audit": "Audit"}


class Pair(NamedTuple):
    """Names a question for as long as its rows exist: by a registration of each side, or a scan on the left."""

    queue: str
    left_key: int
    right_key: int

    @property
    def keys(self) -> tuple[int, int]:
        return self.left_key, self.right_key

    @property
    def item(self) -> str:
        return f"{self.left_key}_{self.right_key}"

    @property
    def address(self) -> str:
        return f"/queue/{self.queue}?item={self.item}"


class Desk:
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse
        self._open()
        self.refresh()

    def _open(self) -> None:
        self._file: tuple[int, int] | None = None
        file = self._published()  # taken first: if a run publishes meanwhile, the next refresh opens it again
        self.db = read_safely(self.warehouse)
        self.extra_headings = extra_headings(self.db)
        self.cut_offs = cut_offs(*self.db.execute("select merge_at, review_at from run_info").fetchall()[0])
        self.worklist = Worklist(self.warehouse, self.db)
        self.sample = Sampled(self.warehouse, self.db)
        self._sample_revision: str | None = None
        self.rows = PeoplesRows(self.db, self.worklist.people())
        index_people(self.db)
        self._file = file

    def refresh(self) -> None:
        """Catch up with a newly published warehouse, and with what other processes have decided."""
        if self._file is None or self._file != self._published() or is_unfinished(self.warehouse, self.db):
            # DuckDB hands out the database that it has cached for a path for as long as any connection to it is open.
            self.db.close()
            self._open()
        self.worklist.refresh()
        if self._sample_revision != self.worklist.revision:
            self.sample.refresh()
            self._sample_revision = self.worklist.revision

    def open_pairs(self, queue: str) -> Iterator[Pair]:
        questions = self.sample.open if queue == "audit" else self.worklist.open(queue)
        return (Pair(queue, each.left_key, each.right_key) for each in questions)

    def count(self, queue: str) -> int:
        return len(self.sample.open) if queue == "audit" else self.worklist.count(queue)

    def _published(self) -> tuple[int, int] | None:
        try:
            status = self.warehouse.database.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_mtime_ns
