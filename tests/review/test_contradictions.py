"""Contradictions and chains, against a plain transitive closure."""

from itertools import combinations, product

from hypothesis import given
from hypothesis import strategies as st

from badgelink.app.decisions.contradictions import contradictions
from badgelink.app.decisions.known import Known
from badgelink.app.decisions.questions import Question
from badgelink.assets.store.claims import Claim, Decision, in_force


def said(*claims):
    return [Decision(number, claim, "command", "tester", "") for number, claim in enumerate(claims, 1)]


def claim(kind, is_same):
    return lambda left, right: Claim(kind, is_same, frozenset(left), frozenset(right))


same, different, split = claim("people", True), claim("people", False), claim("split", False)
owned_by, not_owned_by = claim("scan", True), claim("scan", False)


def closure(links):
    pairs = {*links, *((right, left) for left, right in links)}
    while more := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= more
    return pairs


def is_impossible(claims):
    joined = closure([link for each in claims if each.is_same for link in each.links()])
    return any(link in joined for each in claims if not each.is_same for link in each.links())


@st.composite
def claims(draw):
    keys = draw(st.lists(st.integers(0, 8), min_size=2, max_size=4, unique=True))
    cut = draw(st.integers(1, len(keys) - 1))
    return claim("people", draw(st.booleans()))(keys[:cut], keys[cut:])


@given(st.lists(claims(), max_size=7))
def test_every_contradiction_is_real_and_none_is_left_out(made):
    found = contradictions(said(*made), {})
    assert all(is_impossible([made[number - 1] for number in each]) for each in found)
    blamed = {number for each in found for number in each}
    assert not is_impossible([each for number, each in enumerate(made, 1) if number not in blamed])


@given(st.lists(claims(), max_size=4).filter(lambda made: not is_impossible(made)))
def test_a_pair_is_settled_exactly_when_one_answer_would_contradict(made):
    known = Known()
    for each in made:
        known.learn(each, {key: str(key) for key in range(9)})
    for left, right in combinations(range(9), 2):
        is_forced = any(is_impossible([*made, answer([left], [right])]) for answer in (same, different))
        assert known.settles(Question("people", left, right, str(left), str(right), 0.5, 1)) == is_forced


def test_a_chain_is_blamed_and_a_bystander_is_not():
    made = said(same([1], [2]), same([2], [3]), same([2], [9]), different([1], [3]))
    assert contradictions(made, {}) == {frozenset({1, 2, 4})}


def test_a_large_same_holds_together_when_registrations_go_and_a_large_split_parts_every_pair():
    left, right = range(50), range(50, 70)
    gone = {0, 1, 2, 50, 51}
    kept = [link for link in same(left, right).links() if not gone & set(link)]
    assert {key for link in kept for key in link} == set(range(70)) - gone
    assert set(split(left, right).links()) == set(product(left, right))


def test_splitting_a_stray_off_keeps_the_rest_of_an_earlier_join():
    made = said(same([1, 2], [3]), split([2], [1, 3]))
    assert [each.claim for each in in_force(made)] == [same([1], [3]), split([2], [1, 3])]
    assert not contradictions(made, {})


def test_a_registration_that_had_gone_before_the_split_does_not_tie_the_stray_back_in():
    assert not contradictions(said(same([1, 2], [3, 9]), split([2], [1, 3])), {})


def test_a_split_that_undoes_a_whole_join_contradicts_it_and_so_does_a_join_after_a_split():
    assert contradictions(said(same([1, 2], [3]), split([3], [1, 2])), {}) == {frozenset({1, 2})}
    assert contradictions(said(split([2], [1, 3]), same([1, 2], [3])), {}) == {frozenset({1, 2})}


def test_two_owners_of_a_scan_are_no_contradiction_once_they_are_decided_to_be_one():
    made = said(owned_by([99], [1]), owned_by([99], [3]), same([1, 2], [3]))
    assert not contradictions(made, {1: "A", 2: "A", 3: "B"})


def test_a_scan_has_one_owner():
    people = {1: "A", 2: "A", 3: "B"}
    assert contradictions(said(owned_by([99], [1]), owned_by([99], [3])), people) == {frozenset({1, 2})}
    assert contradictions(said(owned_by([99], [1]), not_owned_by([99], [2])), people) == {frozenset({1, 2})}
    assert not contradictions(said(owned_by([99], [1]), owned_by([99], [2]), not_owned_by([99], [3])), people)
