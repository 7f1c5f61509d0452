import re
from decimal import Decimal

import pytest

from badgelink.assets.reports.lookup import Person, Registration, Scan, resolve

FULL_ID = (
    """select concat_ws('/', "show", edition, registration_id) from registration_people where registration_key = ?"""
)


def sums(printed):
    """For each table of evidence, the printed terms and the printed posterior."""
    tables = re.findall(r"^ +field +level +m +u +bits\n(.*?^ +posterior [^\n]*)", printed, flags=re.S | re.M)
    columns = [[Decimal(line.split()[-1]) for line in table.splitlines()] for table in tables]
    return [(column[:-1], column[-1]) for column in columns]


def one(db, query, *values):
    return db.execute(query, values).fetchall()[0][0]


@pytest.mark.parametrize(("step", "outcome"), [("employer", "merged"), ("career", "merged"), ("career", "review")])
def test_a_pairs_printed_parts_add_up_to_its_stored_score(ask, db, step, outcome):
    query = """
        select left_key, right_key, match_bits from scored_pairs where step = ? and outcome = ?
            and (outcome != 'merged' or pair_id in (select pair_id from merges))
        order by left_key, right_key limit 4
    """
    pairs = db.execute(query, [step, outcome]).fetchall()
    assert pairs
    for left, right, stored in pairs:
        printed = ask("explain", one(db, FULL_ID, left), one(db, FULL_ID, right))
        [(terms, posterior)] = sums(printed)
        assert sum(terms) == posterior == stored
        assert ("One person" if outcome == "merged" else "Two people") in printed


def test_a_person_shows_every_registration_and_every_merge(ask, db):
    person = one(db, "select person_id from registration_people group by all order by count(*) desc, 1 limit 1")
    printed = ask("explain", person, "--all")
    own = "from registration_people where person_id = ?"
    assert all(row[0] in printed for row in db.execute(f"select registration_id {own}", [person]).fetchall())
    stored = f"select distinct pair_id, match_bits from merges where left_key in (select registration_key {own})"
    assert [posterior for _, posterior in sums(printed)] == sorted(
        row[1] for row in db.execute(stored, [person]).fetchall()
    )
    assert all(sum(terms) == posterior for terms, posterior in sums(printed))


def test_two_people_in_review_show_the_score_that_put_them_there(ask, db):
    query = "select left_person_id, right_person_id, pair_id from review_queue order by priority desc limit 5"
    for left, right, pair_id in db.execute(query).fetchall():
        [(_, posterior)] = sums(ask("explain", left, right))
        assert posterior == one(db, "select match_bits from scored_pairs where pair_id = ?", pair_id)
    assert f"badgelink explain {left} {right}" in ask("explain", left)


def test_strangers_have_no_score(ask):
    assert "No score is stored" in ask("explain", "craft/2025/1", "craft/2025/5")


def test_a_scan_shows_its_rivals_and_the_chance_that_it_is_nobodys(ask, db):
    printed = ask("explain", "a7")
    assert "in review" in printed
    assert all(words in printed for words in ("Northpot", "Southweave", "never registered"))
    stored = "select match_bits from scan_candidates where scan_key = ? order by rank"
    assert [(posterior,) for _, posterior in sums(printed)] == db.execute(
        stored, [resolve(db, "a7").scan_key]
    ).fetchall()
    assert all(sum(terms) == posterior for terms, posterior in sums(printed))


def test_a_scan_can_be_set_against_one_person(ask):
    assert len(sums(ask("explain", "craft/2025/10", "a7"))) == 1
    assert "is no candidate" in ask("explain", "a7", "craft/2025/1")


def test_a_scans_text_cannot_command_the_terminal(ask):
    printed = ask("explain", "a8")
    assert "unmatched" in printed and "Elsewhere" in printed
    assert "\x1b" not in printed


def test_every_way_of_writing_an_id(db):
    registration = resolve(db, " 7 ")
    assert isinstance(registration, Registration)
    assert resolve(db, "craft/2025/7") == registration
    assert resolve(db, registration.person_id) == Person(registration.person_id)
    assert isinstance(resolve(db, "a2"), Scan)
    assert resolve(db, "a2") == resolve(db, "craft/2025/a2") == resolve(db, "craft/2025/looms/a2")


def test_a_retired_id_leads_to_its_successor(db):
    person = resolve(db, "7").person_id
    db.execute("create temp table person_redirects as select 'old' as old_person_id, ? as person_id", [person])
    assert resolve(db, "old") == Person(person, retired_id="old")


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        (["4"], "craft/2025/4\n  craft/2026/4"),
        (["a1"], "craft/2025/looms/a1\n  craft/2027/early/a1"),
        (["x' or '1'='1"], "No person, registration or scan"),
        (["a2", "a3"], "one at a time"),
    ],
)
def test_an_id_that_cannot_be_explained_says_what_to_write(ask, ids, message):
    assert message in ask("explain", *ids, fails=True)
