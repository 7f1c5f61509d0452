"""The steps of linking share nothing but stored tables."""

import shutil

import duckdb
import numpy as np
import pytest

from badgelink.assets import linking
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.settings import Settings
from tests.linkage.harness import ASSETS, LINKS, STEPS, link, row, step_inputs, write

INPUTS = step_inputs(Settings(), LINKS.empty_table(), LINKS.empty_table())


def copy_of(linked, tables):
    """A new database that holds only these tables, each with its rows in another order."""
    db = duckdb.connect()
    for name in tables:
        db.from_arrow(linked.db.sql(f"from {name} as t order by hash(t)").to_arrow_table()).create(name)
    return db


def sorted_rows(relation):
    return relation.order("all").to_arrow_table()


@pytest.mark.parametrize("step", STEPS.values(), ids=lambda step: step.name)
def test_a_step_gives_the_same_alone_from_shuffled_parents_on_more_threads(linked_crowd, step, monkeypatch):
    monkeypatch.setattr(linking, "THREADS", linking.THREADS + 1)
    read, asked, generator = linking.Parents.read, set(), np.random.default_rng(0)

    def read_shuffled(parents, name, *columns, **filters):
        """SQL promises no order, not even the same one twice."""
        asked.add(name)
        table = read(parents, name, *columns, **filters)
        return table.take(generator.permutation(len(table)))

    monkeypatch.setattr(linking.Parents, "read", read_shuffled)
    db = copy_of(linked_crowd, step.reads)
    tables = step(db, **INPUTS)
    assert asked == set(step.reads)
    assert set(tables) == {key.path[-1] for key in ASSETS[step.name].keys}
    for name, table in tables.items():
        assert sorted_rows(db.from_arrow(table)) == sorted_rows(linked_crowd.db.table(name)), name


def test_merging_starts_from_the_stored_scores(linked_crowd):
    db = copy_of(linked_crowd, STEPS["stints"].reads)
    db.execute("update employer_scores set score_bits = -20")
    stints = STEPS["stints"](db, **INPUTS)["stints"]
    assert stints["stint_key"] == stints["registration_key"]


def test_a_parent_from_before_the_profile_changed_is_refused(linked_crowd):
    db = copy_of(linked_crowd, STEPS["employer_scores"].reads)
    db.execute(
        "delete from registration_codes where registration_key = (select min(left_key) from employer_candidates)"
    )
    with pytest.raises(BadgelinkError, match="not built from each other"):
        STEPS["employer_scores"](db)


def test_a_scan_scores_the_same_whichever_others_come_with_it(linked_crowd):
    db, which = linked_crowd.db, "scan_key % 7 = 0"
    some = linking.match_outside(
        db, known=linking.known_people(db), scans=db.table("scans").filter(which).to_arrow_table(), **INPUTS
    )
    expected = sorted_rows(db.table("scan_candidates").filter(which))
    assert len(expected) > 100
    assert sorted_rows(db.from_arrow(some["scan_candidates"])) == expected


def test_the_profile_can_be_read_by_a_person(portfolio, tmp_path):
    data = shutil.copytree(portfolio.data, tmp_path / "data")
    rows = [
        row("a", "Ines Marlow-Quist", "desk@vexholm.example", "Vexholm"),
        row("b", "Otto Brandreth", "desk@vexholm.example", "Vexholm Tools"),
    ]
    write(data / "planted/2026/registrations.csv", rows)
    linked = link(data)
    names = "select list(value order by value) from employers where value like 'vexholm%' group by employer"
    assert linked.rows(names) == [(["vexholm", "vexholm tools", "vexholm.example"],)]
    assert linked.rows("select registrations from shared_contacts where value = 'desk@vexholm.example'") == [(2,)]
    assert sorted(linked.rows("select variant from name_variants where value = 'marlowquist'")) == [
        ("marlow",),
        ("quist",),
    ]


def test_the_profile_takes_its_counts_from_dbts_frequency_tables(linked_crowd):
    db = copy_of(linked_crowd, STEPS["profiles"].reads)
    db.execute("update surname_frequencies set people = 1; update employer_frequencies set people = 1000")
    for name, table in STEPS["profiles"](db, **INPUTS).items():
        db.register(name, table)
    surnames = "select mode(people), max(people) from field_values where field = 'surname'"
    [(usual, most)] = db.sql(surnames).fetchall()
    assert usual == 1
    assert most <= 3  # spellings such as Müller and Mueller are added up
    assert db.sql("select mode(employer_people) from employers where field = 'company'").fetchall() == [(1000,)]


@pytest.mark.parametrize("others", ["scan_key % 2 = 0", "false"], ids=["with other scans", "with none"])
def test_scans_that_no_run_has_seen_get_the_owners_that_a_run_gives_them(linked_crowd, others):
    db = copy_of(linked_crowd, STEPS["scan_weights"].reads)
    new = db.table("scans").filter(f"not ({others})").to_arrow_table()
    db.execute(f"delete from scans where not ({others})")
    db.from_arrow(STEPS["scan_weights"](db)["scan_weights"]).create("scan_weights")
    db.register(
        "at_once", linking.match_outside(db, known=linking.known_people(db), scans=new, **INPUTS)["scan_candidates"]
    )
    db.register("in_a_run", linked_crowd.db.table("scan_candidates").to_arrow_table())
    [(scans, alike, gap)] = db.sql("""
        select count(*), count_if(a.registration_key = b.registration_key or a.match_probability < 0.5),
            avg(abs(a.match_probability - b.match_probability))
        from at_once as a join in_a_run as b using (scan_key, rank) where rank = 1""").fetchall()
    assert scans == alike > 500
    assert gap < 0.002
