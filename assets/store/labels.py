"""Random samples of pairs, and their labels. A label measures the model: unlike a decision, it joins nobody."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from sqlite3 import Connection
from typing import Literal

import pyarrow as pa

from badgelink.assets.arrow import from_rows
from badgelink.assets.store.authors import author, now
from badgelink.assets.store.database import open_store
from badgelink.assets.warehouse import Warehouse

SAMPLE_SIZE = 200
Kind = Literal["audit", "compare"]
Answer = Literal["same", "different", "cannot tell"]
LABELS = pa.schema(
    [("left_key", pa.int64()), ("right_key", pa.int64()), ("is_same", pa.bool_()), ("weight", pa.float64())]
)


_IS_SAME: dict[Answer | None, bool] = {"same": True, "different": False}


@dataclass(frozen=True)
class Stratum:
    name: str
    is_merged: bool
    population: int
    mean_probability: float


@dataclass(frozen=True)
class Question:
    """Are these two registrations one person? `answer` is None until somebody says."""

    stratum: str
    question_id: int
    left_key: int
    right_key: int
    answer: Answer | None = None

    @property
    def is_same(self) -> bool | None:
        return _IS_SAME.get(self.answer)


@dataclass(frozen=True)
class Label:
    """Who gave the answer that stands for a question, and when."""

    label_id: int
    question_id: int
    answer: Answer
    labelled_by: str
    labelled_at: str


@dataclass(frozen=True)
class Sample:
    sample_id: int
    frame: str
    strata: tuple[Stratum, ...]
    questions: tuple[Question, ...]

    @property
    def labelled(self) -> list[Question]:
        """As the same or as different. A pair of which nobody could tell is neither here nor in `unlabelled`."""
        return [question for question in self.questions if question.is_same is not None]

    @property
    def unlabelled(self) -> list[Question]:
        return [question for question in self.questions if question.answer is None]

    def labelled_in(self, stratum: Stratum) -> list[Question]:
        return [question for question in self.labelled if question.stratum == stratum.name]

    @property
    def unclear(self) -> int:
        return sum(question.answer == "cannot tell" for question in self.questions)


def question_about(stratum: str, one_key: int, other_key: int) -> Question:
    """The id depends only on the pair, so a sheet cannot label the wrong one, whenever it comes back."""
    digest = hashlib.sha256(repr(sorted((one_key, other_key))).encode()).digest()
    return Question(stratum, int.from_bytes(digest[:6]), one_key, other_key)


def samples(warehouse: Warehouse, kind: Kind) -> list[Sample]:
    """Those not discarded, newest first."""
    if not warehouse.store.exists():
        return []
    with open_store(warehouse) as store:
        query = "select sample_id, frame from samples where kind = ? and discarded_at is null order by sample_id desc"
        return [_read_sample(store, *row) for row in store.execute(query, [kind]).fetchall()]


def sample_in_force(warehouse: Warehouse) -> Sample | None:
    """The audit sample that judges the model. A newer one takes over once it is as well labelled, or finished."""
    started = [sample for sample in samples(warehouse, "audit") if sample.labelled]
    return max(started, key=lambda s: min(len(s.labelled), SAMPLE_SIZE) if s.unlabelled else SAMPLE_SIZE, default=None)


def current_labels(warehouse: Warehouse) -> pa.Table:
    """The labels in force, each weighted by the number of pairs that it stands for."""
    sample, rows = sample_in_force(warehouse), []
    if sample is None:
        return LABELS.empty_table()
    for stratum in sample.strata:
        labelled = sample.labelled_in(stratum)
        rows += [(q.left_key, q.right_key, q.is_same, stratum.population / len(labelled)) for q in labelled]
    return from_rows(rows, LABELS)


def open_sample(warehouse: Warehouse) -> list[Question]:
    """What is still to be labelled of the newest comparison's sample and the newest audit's, in asking order."""
    newest = samples(warehouse, "compare")[:1] + samples(warehouse, "audit")[:1]
    return list({question.question_id: question for sample in newest for question in sample.unlabelled}.values())


def save_sample(
    warehouse: Warehouse, kind: Kind, frame: str, strata: Iterable[Stratum], questions: Iterable[Question]
) -> Sample:
    """Start a sample, or add to the one that was already drawn from this frame."""
    with open_store(warehouse, lock=True) as store:
        query = "select sample_id from samples where kind = ? and frame = ? and discarded_at is null"
        found = store.execute(query, [kind, frame]).fetchall()
        start = "insert into samples (kind, frame, drawn_at) values (?, ?, ?) returning sample_id"
        [(sample_id,)] = found or store.execute(start, [kind, frame, now()]).fetchall()
        for table, rows in (("strata", map(astuple, strata)), ("pairs", (astuple(q)[:4] for q in questions))):
            insert = f"insert or ignore into sample_{table} values (?, ?, ?, ?, ?)"
            store.executemany(insert, [(sample_id, *row) for row in rows])
        return _read_sample(store, sample_id, frame)


def all_questions(warehouse: Warehouse) -> dict[int, Question]:
    """Of every sample that is not discarded, by id."""
    kept = samples(warehouse, "audit") + samples(warehouse, "compare")
    return {question.question_id: question for sample in kept for question in sample.questions}


def standing_labels(warehouse: Warehouse) -> list[Label]:
    """The newest first."""
    with open_store(warehouse) as store:
        query = "select label_id, question_id, answer, labelled_by, labelled_at from standing_labels order by 1 desc"
        return [Label(*row) for row in store.execute(query)]


def record_labels(warehouse: Warehouse, answers: Mapping[int, Answer], reviewer: str | None = None) -> list[int]:
    """Store an answer for each question id, in place of any earlier one. Gives the labels' ids."""
    with open_store(warehouse) as store:
        return [_append(store, question_id, answer, reviewer) for question_id, answer in answers.items()]


def undo_label(warehouse: Warehouse, label_id: int) -> None:
    """As if it had never been given: any other label of that pair, earlier or later, is left to stand."""
    with open_store(warehouse) as store:
        store.execute("update labels set undone_at = ? where label_id = ?", [now(), label_id])


def discard_labels(warehouse: Warehouse, reviewer: str | None = None) -> int:
    """Set every sample and label aside, and count the labels. They stay on record, with who discarded them."""
    with open_store(warehouse, lock=True) as store:
        standing = [question_id for (question_id,) in store.execute("select question_id from standing_labels")]
        for question_id in standing:
            _append(store, question_id, None, reviewer)
        store.execute("update samples set discarded_at = ? where discarded_at is null", [now()])
    return len(standing)


def _append(store: Connection, question_id: int, answer: Answer | None, reviewer: str | None) -> int:
    [(label_id,)] = store.execute(
        "insert into labels (question_id, is_same, cannot_tell, labelled_by, labelled_at) values (?, ?, ?, ?, ?) "
        "returning label_id",
        [question_id, _IS_SAME.get(answer), answer == "cannot tell", author(reviewer), now()],
    )
    return int(label_id)


def _read_sample(store: Connection, sample_id: int, frame: str) -> Sample:
    strata = store.execute(
        "select stratum, is_merged, population, mean_probability from sample_strata where sample_id = ? order by rowid",
        [sample_id],
    )
    pairs = store.execute(
        "select stratum, question_id, left_key, right_key, answer from sample_pairs "
        "left join standing_labels using (question_id) where sample_id = ? order by sample_pairs.rowid",
        [sample_id],
    )
    return Sample(
        sample_id,
        frame,
        tuple(Stratum(name, bool(is_merged), size, mean) for name, is_merged, size, mean in strata),
        tuple(Question(*row) for row in pairs),
    )
