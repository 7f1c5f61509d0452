"""The questions that are still open. Only a run rebuilds the queue, and answers arrive in between."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from duckdb import DuckDBPyConnection

from badgelink.app.decisions.contradictions import Contradiction
from badgelink.app.decisions.keys import PersonIndex
from badgelink.app.decisions.known import Known
from badgelink.app.decisions.questions import Question, pair_questions, scan_questions
from badgelink.app.decisions.recording import contradictions_around
from badgelink.assets.store.claims import Decision, in_force
from badgelink.assets.store.database import open_store, read_revision
from badgelink.assets.store.decisions import decisions_numbered, standing_ids
from badgelink.assets.warehouse import Warehouse


class Worklist:
    """One published warehouse's questions, less those settled. `refresh` reads only the decisions that changed."""

    def __init__(self, warehouse: Warehouse, db: DuckDBPyConnection) -> None:
        self._warehouse, self.people_of = warehouse, PersonIndex(db).people_of
        self._questions = {"people": pair_questions(db), "scan": scan_questions(db)}
        self._about: defaultdict[str | int, list[Question]] = defaultdict(list)
        for question in self._questions["people"]:
            self._about[question.left_id].append(question)
            self._about[question.right_id].append(question)
        for question in self._questions["scan"]:
            self._about[question.left_key].append(question)
        self._decisions: dict[int, Decision] = {}
        self._person_of: dict[int, str] = {}
        self._forget()
        self.revision: str | None = None
        self.contradictions: set[Contradiction] = set()
        self.refresh()

    def open(self, kind: str) -> Iterator[Question]:
        settled = self._settled[kind]
        return (question for question in self._questions[kind] if question not in settled)

    def count(self, kind: str) -> int:
        if kind == "scan":  # however many candidates it has
            return len({question.left_key for question in self.open(kind)})
        return len(self._questions[kind]) - len(self._settled[kind])

    def people(self) -> list[str]:
        """Everybody whom a question names, settled or not."""
        named = {question.right_id for questions in self._questions.values() for question in questions}
        return list(named | {question.left_id for question in self._questions["people"]})

    def pair_id(self, left_id: str | None, right_id: str | None) -> int | None:
        """The scored pair behind the question about two people, if there is such a question."""
        return next((each.pair_id for each in self._about.get(left_id or "", ()) if each.right_id == right_id), None)

    def candidates(self, scan_key: int) -> list[Question]:
        return [question for question in self._about.get(scan_key, ()) if question not in self._settled["scan"]]

    def refresh(self) -> None:
        with open_store(self._warehouse) as store:
            store.execute("begin")  # all the reads below see one state, whatever another process decides meanwhile
            revision = read_revision(store)
            if revision == self.revision:
                return
            standing = standing_ids(store)
            added = decisions_numbered(store, standing - self._decisions.keys())
            withdrawn = [self._decisions[number] for number in self._decisions.keys() - standing]
            disputed = [self._decisions[number] for each in self.contradictions for number in each]
            changed = _keys_in([*added, *withdrawn, *disputed])
            self.contradictions = contradictions_around(store, self.people_of, changed)
        self._person_of |= self.people_of(_keys_in(added))
        is_restored = bool(added) and added[0].decision_id < max(self._decisions, default=0)
        self._decisions |= {decision.decision_id: decision for decision in added}
        for decision in withdrawn:
            del self._decisions[decision.decision_id]
        # Withdrawals and splits take knowledge away, and a restored decision may have been cut down by a later split.
        if withdrawn or is_restored or any(decision.claim.kind == "split" for decision in added):
            self._forget()
            added = in_force(self._decisions.values())
        self._learn(added)
        self.revision = revision

    def _forget(self) -> None:
        self._known = Known()
        self._settled: dict[str, set[Question]] = {kind: set() for kind in self._questions}

    def _learn(self, decisions: Iterable[Decision]) -> None:
        touched = {subject for each in decisions for subject in self._known.learn(each.claim, self._person_of)}
        for question in {question for subject in touched for question in self._about.get(subject, ())}:
            if self._known.settles(question):
                self._settled[question.kind].add(question)


def _keys_in(decisions: Iterable[Decision]) -> set[int]:
    return {key for decision in decisions for key in decision.claim.keys}
