"""Questions close and open again as decisions come and go, between runs."""

from badgelink.app.decisions.keys import PersonIndex, people_of
from badgelink.app.decisions.worklist import Worklist
from tests.review.helpers import regulars


def test_an_answer_that_follows_from_a_chain_is_not_asked_for(warehouse_copy, decide):
    with warehouse_copy.read() as db:
        worklist = Worklist(warehouse_copy, db)
        question, before = next(worklist.open("people")), worklist.count("people")
        go_between = next(each for each, _, _ in regulars(warehouse_copy, 2) if each not in worklist.people())

        def is_open_after(*words):
            decide(*words)
            worklist.refresh()
            assert list(worklist.open("people")) == list(Worklist(warehouse_copy, db).open("people"))
            return question in worklist.open("people")

        assert is_open_after("same", question.left_id, go_between)
        assert not is_open_after("different", go_between, question.right_id)
        assert is_open_after("withdraw", 1)
        assert worklist.count("people") == before


def test_a_scan_closes_when_it_has_an_owner_even_one_who_was_no_candidate(warehouse_copy, decide):
    with warehouse_copy.read() as db:
        worklist = Worklist(warehouse_copy, db)
        question, before = next(worklist.open("scan")), worklist.count("scan")
        stranger = next(each for each, _, _ in regulars(warehouse_copy, 2) if each not in worklist.people())
        decide("same", question.left_id, stranger)
        worklist.refresh()
        assert worklist.count("scan") == before - 1
        assert "contradicts" in decide("same", question.right_id, question.left_id)
        worklist.refresh()
        assert worklist.contradictions == {frozenset({1, 2})}


def test_the_index_in_memory_agrees_with_the_table(built):
    keys = regulars(built, 3)[0][2]
    wanted = [0, *keys, keys[0] + 1, 2**63 - 1]
    with built.read() as db:
        assert PersonIndex(db).people_of(wanted) == people_of(db, wanted) != {}
