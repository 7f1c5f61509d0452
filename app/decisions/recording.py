"""Recording a decision, and telling its author at once what it contradicts."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from sqlite3 import Connection

from duckdb import DuckDBPyConnection

from badgelink.app.decisions.contradictions import Contradiction, contradictions, opponents
from badgelink.app.decisions.keys import people_of
from badgelink.assets.store.claims import Claim, Decision, Keys
from badgelink.assets.store.database import open_store
from badgelink.assets.store.decisions import add_decision, decisions_about, decisions_numbered
from badgelink.assets.warehouse import Warehouse

PeopleOf = Callable[[set[int]], dict[int, str]]


@dataclass(frozen=True)
class Outcome:
    decision: Decision
    is_new: bool  # false when the same thing had already been said
    contradicts: list[Decision]


def record(
    warehouse: Warehouse, db: DuckDBPyConnection, claims: Sequence[tuple[Claim, str]], source: str
) -> list[Outcome]:
    """Store each claim with its author, all of them or none. They are on disk when this returns."""
    with open_store(warehouse, lock=True) as store:
        added = [_add_once(store, claim, source, by) for claim, by in claims]
        found = contradictions_around(store, partial(people_of, db), {key for claim, _ in claims for key in claim.keys})
        return [
            Outcome(decision, is_new, decisions_numbered(store, opponents(decision.decision_id, found)))
            for decision, is_new in added
        ]


def contradictions_around(store: Connection, people: PeopleOf, keys: Iterable[int]) -> set[Contradiction]:
    return _contradictions(decisions_around(store, keys), people)


def decisions_answering(store: Connection, people: PeopleOf, claim: Claim) -> list[Decision]:
    """The decisions from which it already follows that the claim is right, or that it is wrong."""
    nearby = decisions_around(store, claim.keys)
    supposed = [Decision(sys.maxsize, replace(claim, is_same=is_same), "", "", "") for is_same in (True, False)]
    numbers = opponents(sys.maxsize, (each for one in supposed for each in _contradictions([*nearby, one], people)))
    return [decision for decision in nearby if decision.decision_id in numbers]


def split_off(store: Connection, keys: Keys) -> Keys:
    """Those of a person's registrations that a split has taken out, and that the next run will part from the rest."""
    rest = keys
    for decision in decisions_about(store, keys):
        if decision.claim.kind == "split" and decision.claim.straddles(rest):
            rest -= decision.claim.left
    return keys - rest


def decisions_around(store: Connection, keys: Iterable[int]) -> list[Decision]:
    """The standing decisions that a chain from these keys reaches. No others can bear on them."""
    nearby: dict[int, Decision] = {}
    seen: set[int] = set()
    fresh = set(keys)
    while fresh:
        seen |= fresh
        found = decisions_about(store, fresh)
        nearby |= {decision.decision_id: decision for decision in found}
        fresh = {key for decision in found for key in decision.claim.keys} - seen
    return [nearby[number] for number in sorted(nearby)]


def _contradictions(nearby: list[Decision], people: PeopleOf) -> set[Contradiction]:
    owners = {key for decision in nearby if decision.claim.kind == "scan" for key in decision.claim.right}
    return contradictions(nearby, people(owners) if owners else {})


def _add_once(store: Connection, claim: Claim, source: str, by: str) -> tuple[Decision, bool]:
    """A sheet that is read twice, or a form that is sent twice, must not need withdrawing twice."""
    for earlier in decisions_about(store, [min(claim.left)]):
        if earlier.claim.repeats(claim):
            return earlier, False
    return add_decision(store, claim, source, by), True
