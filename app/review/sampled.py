"""The audit's samples as the page asks and lists them, without the pairs of which a registration has left the input."""

from duckdb import DuckDBPyConnection

from badgelink.app.audit.sides import Sides, sides_of
from badgelink.app.review.rows import Row, rows_with_keys
from badgelink.assets.store.labels import Label, Question, all_questions, open_sample, standing_labels
from badgelink.assets.warehouse import Warehouse


class Sampled:
    """A pair's rows are read once for each published warehouse, and its label at every `refresh`."""

    def __init__(self, warehouse: Warehouse, db: DuckDBPyConnection) -> None:
        self._warehouse, self._db = warehouse, db
        self._sides: dict[int, Sides | None] = {}  # by question id
        self._rows: dict[int, Row] = {}
        self.open: list[Question] = []
        self.pairs: dict[tuple[int, int], Question] = {}
        self.labels: dict[int, Label] = {}  # by question id, the newest first

    def refresh(self) -> None:
        questions = all_questions(self._warehouse)
        if unread := [each for each in questions.values() if each.question_id not in self._sides]:
            found = sides_of(self._db, unread)
            self._sides |= {each.question_id: found.get(each.question_id) for each in unread}
            keys = {key for left, right in found.values() for key in left | right}
            self._rows |= {row.key: row for row in rows_with_keys(self._db, keys)}
        questions = {number: each for number, each in questions.items() if self._sides[number]}
        self.pairs = {(each.left_key, each.right_key): each for each in questions.values()}
        self.open = [
            questions[each.question_id] for each in open_sample(self._warehouse) if each.question_id in questions
        ]
        self.labels = {each.question_id: each for each in standing_labels(self._warehouse)}

    def rows_of(self, pair: Question) -> tuple[list[Row], list[Row]]:
        """Each side starts with the registration that was drawn."""
        return self._side(pair, pair.left_key), self._side(pair, pair.right_key)

    def _side(self, pair: Question, key: int) -> list[Row]:
        [keys] = (side for side in self._sides[pair.question_id] or () if key in side)
        return [self._rows[each] for each in (key, *sorted(keys - {key}))]
