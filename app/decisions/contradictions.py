"""Decisions that cannot all be right, such as A is B, B is C, and A is not C. Only the user may settle them."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

from badgelink.assets.store.claims import Claim, Decision, Keys, in_force

Contradiction = frozenset[int]  # decision numbers
_Joins = Mapping[int, list[Decision]]  # the "same" decisions that name each registration


def contradictions(decisions: Iterable[Decision], person_of: Mapping[int, str]) -> set[Contradiction]:
    """`person_of` maps registration keys to today's people. Only decisions about scans need it."""
    joins, scans, separations = defaultdict(list), defaultdict(list), []
    for decision in in_force(decisions):
        if decision.claim.kind == "scan":
            scans[decision.claim.left].append(decision)
        elif decision.claim.is_same:
            for key in decision.claim.keys:
                joins[key].append(decision)
        else:
            separations.append(decision)
    return {
        *(chain | {each.decision_id} for each in separations for chain in _chains_across(each.claim, joins)),
        *(
            frozenset({first.decision_id, second.decision_id})
            for about_one_scan in scans.values()
            for first, second in combinations(about_one_scan, 2)
            if _dispute_owner(first.claim, second.claim, person_of, joins)
        ),
    }


def opponents(decision_id: int, found: Iterable[Contradiction]) -> list[int]:
    """The other decisions in every contradiction that this one is part of."""
    return sorted({other for each in found if decision_id in each for other in each} - {decision_id})


def _chains_across(different: Claim, joins: _Joins) -> Iterator[frozenset[int]]:
    used: set[int] = set()
    while chain := _shortest_chain(different.left, different.right, joins, used):
        yield chain
        used |= chain


def _shortest_chain(start: Keys, end: Keys, joins: _Joins, barred: set[int]) -> frozenset[int]:
    reached = dict.fromkeys(start, frozenset[int]())
    waiting = deque(sorted(start))
    while waiting:
        key = waiting.popleft()
        if key in end:
            return reached[key]
        for join in joins.get(key, ()):
            if join.decision_id not in barred:
                fresh = [other for other in join.claim.keys if other not in reached]
                reached |= dict.fromkeys(fresh, reached[key] | {join.decision_id})
                waiting += fresh
    return frozenset()


def _dispute_owner(first: Claim, second: Claim, person_of: Mapping[int, str], joins: _Joins) -> bool:
    """A scan has one owner at most, but any number of people may be ruled out."""
    first_people, second_people = ({person_of.get(key, key) for key in each.right} for each in (first, second))
    are_one = bool(first_people & second_people or _shortest_chain(first.right, second.right, joins, set()))
    if first.is_same and second.is_same:
        return not are_one
    return first.is_same != second.is_same and are_one
