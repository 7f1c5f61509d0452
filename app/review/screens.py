"""What a reviewer has before them when they answer.

A page that can be answered is drawn from a Screen, and its form carries that screen's seal. When the form comes back,
the screen is made afresh. Only if the seals agree is the answer stored, and then about the screen's own rows.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from badgelink.app.decisions.recording import decisions_answering, split_off
from badgelink.app.decisions.status import cited, short_time
from badgelink.app.review.desk import Desk, Pair
from badgelink.app.review.rows import Row, scan_rows
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store.claims import Claim, Decision, Keys
from badgelink.assets.store.database import open_store
from badgelink.assets.store.decisions import decisions_about
from badgelink.assets.store.labels import Label
from badgelink.assets.text import listed


class OutOfDate(BadgelinkError):
    """What was on the screen no longer holds. The message says why."""


@dataclass(frozen=True)
class Screen:
    left: list[Row]
    right: list[Row]
    answers: Sequence[Decision | Label]  # those that stand already

    @property
    def keys(self) -> tuple[Keys, Keys]:
        return _keys(self.left), _keys(self.right)

    @property
    def seal(self) -> str:
        """A digest of the rows, and then a word for each answer."""
        shown = [[(row.key, row.details) for row in side] for side in (self.left, self.right)]
        return " ".join([hashlib.sha256(repr(shown).encode()).hexdigest()[:16], *map(_number, self.answers)])

    def confirm(self, seal: str) -> None:
        """Raise OutOfDate unless a page with this seal showed what the screen holds now."""
        if unseen := [_cited(answer) for answer in self.answers if _number(answer) not in seal.split()]:
            raise OutOfDate(f"It has been answered meanwhile, by {listed(unseen)}.")
        if seal != self.seal:
            raise OutOfDate("A run or another reviewer has changed what was on your screen.")


def pair_screen(desk: Desk, pair: Pair) -> Screen:
    """The question that a queue asks about the pair, or would ask if it were open."""
    if pair.queue == "audit":
        if (drawn := desk.sample.pairs.get(pair.keys)) is None:
            raise OutOfDate("That pair is not in the audit's sample any more.")
        label = desk.sample.labels.get(drawn.question_id)
        return Screen(*desk.sample.rows_of(drawn), [label] if label else [])
    left = scan_rows(desk.db, [pair.left_key]) if pair.queue == "scan" else _person_with(desk, pair.left_key)
    screen = Screen(left, _person_with(desk, pair.right_key), [])
    if not screen.left or not screen.right:
        raise OutOfDate("One of that pair is no longer in the warehouse.")
    if screen.left == screen.right:
        raise OutOfDate("The last run made that pair one person.")
    with open_store(desk.warehouse) as store:
        answers = decisions_answering(store, desk.worklist.people_of, pair_claim(pair, screen, is_same=True))
    return replace(screen, answers=answers)


def pair_claim(pair: Pair, screen: Screen, is_same: bool) -> Claim:
    """What an answer to the screen says. A scan follows one registration, whoever that turns out to be."""
    if pair.queue == "scan":
        return Claim("scan", is_same, frozenset({pair.left_key}), frozenset({pair.right_key}))
    return Claim("people", is_same, *screen.keys)


def person_screen(desk: Desk, person_id: str) -> Screen:
    """On the left are a person's registrations, and on the right those that are waiting to be split off."""
    rows = desk.rows.of([person_id])
    keys = _keys(rows)
    with open_store(desk.warehouse) as store:
        leaving = split_off(store, keys)
        splits = [each for each in decisions_about(store, leaving) if each.claim.straddles(keys)]
    return Screen([r for r in rows if r.key not in leaving], [r for r in rows if r.key in leaving], splits)


def _person_with(desk: Desk, key: int) -> list[Row]:
    """The registrations that go with this one: its person's, but for those on the other side of a waiting split."""
    rows = desk.rows.of(list(desk.worklist.people_of([key]).values()))
    with open_store(desk.warehouse) as store:
        leaving = split_off(store, _keys(rows))
    return [row for row in rows if (row.key in leaving) == (key in leaving)]


def _keys(rows: Sequence[Row]) -> Keys:
    return frozenset(row.key for row in rows)


def _number(answer: Decision | Label) -> str:
    return str(answer.decision_id if isinstance(answer, Decision) else answer.label_id)


def _cited(answer: Decision | Label) -> str:
    if isinstance(answer, Decision):
        return cited(answer)
    return f"a label ({answer.answer}, by {answer.labelled_by}, {short_time(answer.labelled_at)})"
