"""The published warehouse as the page sees it. A run may put a new one in its place at any moment."""

from collections.abc import Iterator

from badgelink.app.decisions.questions import Question
from badgelink.app.decisions.worklist import Worklist
from badgelink.app.review.rows import QueuedRows, Row, rows_with_keys
from badgelink.app.review.search import index_people
from badgelink.assets.reports.model_charts import cut_offs
from badgelink.assets.safeguards import is_unfinished, read_safely
from badgelink.assets.store.labels import Question as AuditPair
from badgelink.assets.store.labels import open_sample
from badgelink.assets.warehouse import Warehouse

QUEUES = {"people": "People", "scan": "Scans", "audit": "Audit"}

Item = Question | AuditPair


class Desk:
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse
        self._open()
        self.refresh()

    def _open(self) -> None:
        self._file: tuple[int, int] | None = None
        file = self._published()  # taken first: if a run publishes meanwhile, the next refresh opens it again
        self.db = read_safely(self.warehouse)
        [(merge_at, review_at, self.extra_headings)] = self.db.execute(
            "select merge_at, review_at, list_sort(json_keys(settings, '$.extra')) from run_info"
        ).fetchall()
        self.cut_offs = cut_offs(merge_at, review_at)
        self.worklist = Worklist(self.warehouse, self.db)
        self._sample: list[AuditPair] = []
        self._sampled_keys: set[int] = set()
        self.sampled_rows: dict[int, Row] = {}
        self._sample_revision: str | None = None
        self.rows = QueuedRows(self.db, self.worklist.people())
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
            self._read_sample()
            self._sample_revision = self.worklist.revision

    def open_items(self, queue: str) -> Iterator[Item]:
        return iter(self._sample) if queue == "audit" else self.worklist.open(queue)

    def count(self, queue: str) -> int:
        return len(self._sample) if queue == "audit" else self.worklist.count(queue)

    def _read_sample(self) -> None:
        """Without the pairs of which a registration has left the input."""
        pairs, rows = open_sample(self.warehouse), self.sampled_rows
        if unread := {key for pair in pairs for key in (pair.left_key, pair.right_key)} - self._sampled_keys:
            rows |= {row.key: row for row in rows_with_keys(self.db, unread)}
            self._sampled_keys |= unread
        self._sample = [pair for pair in pairs if pair.left_key in rows and pair.right_key in rows]

    def _published(self) -> tuple[int, int] | None:
        try:
            status = self.warehouse.database.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_mtime_ns
