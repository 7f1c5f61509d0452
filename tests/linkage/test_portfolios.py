import random
import shutil

import pytest

from badgelink.app.simulator import simulate
from badgelink.assets.reports.evidence import pair_between, pair_evidence
from benchmarks.scoring import merge_kinds, score
from tests.linkage.harness import link, read, row, write


def test_a_simulated_portfolio_is_linked_well(crowd, linked_crowd):
    figures = score(crowd / "truth", linked_crowd.db)
    assert figures["precision"] > 0.995
    assert figures["recall"] > 0.97
    assert figures["scan_precision"] > 0.995
    assert figures["scan_errors"] < 0.01 * figures["scans"]
    assert figures["scan_calibration_error"] < 0.01


def test_each_kind_of_merge_is_about_as_often_right_as_it_claims(crowd, linked_crowd):
    kinds = [kind for kind in merge_kinds(crowd / "truth", linked_crowd.db) if kind[2] >= 50]
    assert len(kinds) >= 5
    assert all(abs(claimed - right) < 0.05 for *_, claimed, right in kinds)


def test_the_same_defaults_serve_other_countries(tmp_path):
    simulate(tmp_path, rows=20_000, seed=4, mix="international")
    linked = link(tmp_path / "data")
    figures = score(tmp_path / "truth", linked.db)
    assert figures["precision"] > 0.99
    assert figures["recall"] > 0.95
    assert linked.rows("select note from model_fits where note is not null") == []


def test_the_order_of_rows_and_files_changes_nothing(crowd, linked_crowd, tmp_path):
    data = shutil.copytree(crowd / "data", tmp_path / "data")
    for path in list(data.glob("*/*/registrations.csv")):
        rows = read(path)
        random.Random(1).shuffle(rows)
        write(path, rows[100:])
        write(path.with_name("registrations-a.csv"), rows[:100])
    shuffled = link(data)
    assert shuffled.people == linked_crowd.people
    assert shuffled.rows("from merges") == linked_crowd.rows("from merges")


def test_every_score_is_the_sum_of_its_parts(linked_crowd):
    for table in ("scored_pairs", "scan_candidates"):
        parts = [
            name for name in linked_crowd.db.table(table).columns if name.endswith("_bits") and name != "match_bits"
        ]
        assert linked_crowd.rows(f"select bool_and({' + '.join(parts)} = match_bits) from {table}") == [(True,)]


def test_each_person_has_one_merge_fewer_than_registrations_and_each_passed_the_cut_off(linked_crowd):
    people = linked_crowd.people
    assert linked_crowd.rows("select count(*), min(match_probability) >= 0.85 from merges") == [
        (sum(map(len, people)) - len(people), True)
    ]


def test_any_two_registrations_of_a_person_are_explained_by_a_merge(linked_crowd):
    first, *others = map(linked_crowd.key, sorted(max(linked_crowd.people, key=len)))
    for other in others:
        evidence = pair_evidence(linked_crowd.db, pair_between(linked_crowd.db, first, other))
        assert evidence.probability >= 0.85
        assert sum(part.bits for part in evidence.parts) + evidence.prior_bits == evidence.posterior_bits


def test_a_common_surname_is_worth_what_the_frequency_table_says(linked_crowd):
    gap, spread = linked_crowd.rows("""
        select median(abs(surname_bits - log2(m / frequency))), max(surname_bits) - min(surname_bits)
        from scored_pairs as pairs join registrations on registration_key = left_key
        join surname_frequencies using (surname_key)
        join match_weights as weights on weights.model = pairs.model and comparison = 'surname' and level = 1
        where surname_level = 1 and given_level = 1 and people > 20""")[0]
    assert gap < 0.15
    assert spread > 2


FIRST = ["Ann", "Ben", "Cleo", "Dev", "Eva", "Finn", "Gus", "Hana", "Ivo", "Jill"]
STRANGERS = [
    row(f"r{n}", f"{FIRST[n % 10]} {('Smith', 'Jones')[n // 10]}", f"p{n}@firm{n % 3}.example", f"Firm{n % 3}")
    for n in range(20)
]


@pytest.mark.parametrize("count", [1, 2, 20])
def test_a_few_strangers_stay_strangers(tmp_path, count):
    write(tmp_path / "show/2026/registrations.csv", STRANGERS[:count])
    assert len(link(tmp_path).people) == count


@pytest.mark.parametrize("others", [0, 17])
def test_a_small_file_merges_the_plain_duplicate_but_not_the_namesake(tmp_path, others):
    rows = [
        row("a", "John Brown", "john@acme.example", "Acme"),
        row("b", "JOHN BROWN", "John@acme.example", "Acme Ltd"),
        row("c", "John Brown", "jb@zenith.example", "Zenith"),
    ]
    write(tmp_path / "show/2026/registrations.csv", rows + STRANGERS[:others])
    linked = link(tmp_path)
    assert {frozenset("ab"), frozenset("c")} <= linked.people


@pytest.mark.parametrize("count", [2, 20])
def test_a_name_alone_in_a_small_file_is_not_enough(tmp_path, count):
    names = ["John Smith", "John Smith"] + [f"{each['First Name']} {each['Last Name']}" for each in STRANGERS]
    write(tmp_path / "show/2026/registrations.csv", [row(f"r{n}", name) for n, name in enumerate(names[:count])])
    assert len(link(tmp_path).people) == count


def test_a_large_file_with_no_duplicates_gets_hardly_a_merge(crowd, tmp_path):
    truth = {each["registration_id"]: each["true_person"] for each in read(crowd / "truth/registrations.csv")}
    once = {
        truth[each["Registration ID"]]: each for path in crowd.glob("data/*/*/registrations.csv") for each in read(path)
    }
    write(tmp_path / "show/2026/registrations.csv", list(once.values()))
    assert len(link(tmp_path).people) >= 0.8599 * len(once)


def test_a_file_of_placeholders_alone_links_nobody(tmp_path):
    write(tmp_path / "show/2026/registrations.csv", [row(own, "TBC TBC", "a@b.example") for own in "abc"])
    assert len(link(tmp_path).people) == 3


CROWDS = {
    "name": lambda n: row(f"r{n}", "Wei Wang", f"wei.wang{n}@gmail.com"),
    "name and mailbox": lambda n: row(f"r{n}", "Wei Wang", f"wei.wang@f{n * 7919}.example"),
    "name and employer": lambda n: row(f"r{n}", "Wei Wang", f"wei.wang{n}@acme.example", "Acme", City="Leeds"),
    "name, with phones": lambda n: row(f"r{n}", "Wei Wang", company="Acme", Mobile=f"+86139{n * 7919:08}"),
    "name, with employers": lambda n: row(f"r{n}", "Wei Wang", company=f"Company {n}"),
    "email": lambda n: row(f"r{n}", f"{FIRST[n % 10]} Surname{n // 10}", "one@agency.example", "Acme"),
}


@pytest.mark.parametrize("shared", CROWDS)
def test_a_crowd_that_shares_a_value_does_not_become_one_person(tmp_path, shared):
    write(tmp_path / "show/2026/registrations.csv", [CROWDS[shared](n) for n in range(3_000)])
    assert len(link(tmp_path).people) >= 2_970
