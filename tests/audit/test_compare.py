"""`badgelink compare`, on two real runs and on two small warehouses in which every cause of a change is planted."""

import csv
import shutil

import duckdb
import pytest

from badgelink.app.audit.changes import crossed_pairs, list_changes
from badgelink.assets.store.labels import Question


def planted(merge_at, pairs):
    """Pair N is registrations N and -N, with its outcome, name bits and domain bits. None means never compared."""
    db = duckdb.connect()
    db.execute(f"""
        create table run_info as select {merge_at}::double as merge_at;
        create table match_weights as select 'domain' as comparison, 'email domain' as field;
        create table pairs (n bigint, outcome text, name_bits decimal(6, 2), domain_bits decimal(6, 2));
    """)
    db.executemany("insert into pairs values (?, ?, ?, ?)", [(n, *(pair or [None] * 3)) for n, pair in pairs.items()])
    db.execute("""
        create table registration_people as
        select key as registration_key, if(outcome = 'merged', n, key)::text as person_id
        from pairs, unnest([n, -n]) as keys(key);
        create table registrations as
        select registration_key, 's' as "show", '2026' as edition, registration_key::text as registration_id,
            'Name ' || registration_key as last_name, null::text as email
        from registration_people;
        create table scored_pairs as
        select n as pair_id, n as left_key, -n as right_key, outcome, name_bits, domain_bits,
            name_bits + domain_bits as match_bits, 1 / (1 + pow(2, -match_bits)) as match_probability
        from pairs where outcome is not null;
        create table merges as select *, 'career' as step from scored_pairs where outcome = 'merged';
    """)
    return db


def test_a_key_that_the_two_warehouses_gave_to_different_people_is_left_out():
    before = planted(0.9, {1: ("review", 1, 0), 2: ("review", 1, 0), 3: ("merged", 1, 4)})
    after = planted(0.9, {1: ("merged", 1, 4), 2: ("merged", 1, 4), 3: ("review", 1, 0)})
    after.execute("update registrations set last_name = 'Stranger' where registration_key in (2, 3)")
    assert crossed_pairs(before, after).pairs()["left_key"].to_pylist() == [1]


def test_each_crossing_is_put_down_to_what_caused_it():
    cases = {
        1: (("review", 1, 0), ("merged", 0.5, 4)),
        2: (("merged", 6, 0), ("apart", -4, 1)),
        3: (("review", 3, 0), ("merged", 3, 0)),
        4: (None, ("merged", 9, 0)),
        5: (("merged", 9, 0), ("overruled", 9, 0)),
        6: (("merged", 9, 0), ("merged", 9, 5)),
        7: (("apart", -9, 0), ("apart", -9, 5)),
    }
    before = planted(0.9, {n: case[0] for n, case in cases.items()})
    after = planted(0.8, {n: case[1] for n, case in cases.items()} | {8: ("merged", 9, 0)})
    labelled = [Question("", 1, -1, 1, "different"), Question("", 6, 6, -6, "same"), Question("", 9, 9, -9, "same")]
    changes = list_changes(before, after, crossed_pairs(before, after), labelled).to_pylist()
    assert {row["left_id"]: (row["change"], row["moved_by"], row["moved_bits"], row["label"]) for row in changes} == {
        "s/2026/1": ("new merge", "email domain", 4, "different"),
        "s/2026/2": ("merge undone", "name", -10, None),
        "s/2026/3": ("new merge", "the cut-off", 1.17, None),
        "s/2026/4": ("new merge", "blocking: the other never compared them", None, None),
        "s/2026/5": ("merge undone", "a decision", None, None),
        "s/2026/6": (None, None, None, "same"),
    }
    [first] = [row for row in changes if row["left_id"] == "s/2026/1"]
    assert (first["probability_before"], first["probability_after"]) == pytest.approx((2 / 3, 0.958), abs=0.001)


def test_a_lower_cut_off_is_listed_sampled_and_judged(badgelink, built, reckless, tmp_path, fill_in):
    shutil.copytree(reckless.folder, tmp_path / "warehouse")
    report = badgelink("compare", built.folder, "--list", "all.csv", cwd=tmp_path).stdout
    with (tmp_path / "all.csv").open(encoding="utf-8-sig") as file:
        new = [row for row in csv.DictReader(file) if row["change"] == "new merge"]
    assert f"{len(new)} new merges" in report
    assert sum(row["moved_by"] == "the cut-off" for row in new) > len(new) / 2

    rows = fill_in(tmp_path / "compare.csv")
    assert len(new) <= len(rows) <= 90  # so few that all are labelled, and the count of bad merges is exact
    crossed = {(row["left_id"], row["right_id"]) for row in new}
    bad = sum(row["label"] == "different" and (row["left_id"], row["right_id"]) in crossed for row in rows)
    judged = badgelink("compare", built.folder, "--labels", "compare.csv", cwd=tmp_path).stdout
    assert f"Bad merges: about {bad} (95% interval {bad} to {bad})" in judged
    assert f"{len(rows)} pairs already labelled" in judged


def test_the_same_result_twice_shows_no_change_and_asks_nothing(badgelink, built, warehouse_copy, tmp_path):
    report = badgelink("compare", built.folder, cwd=tmp_path).stdout
    assert "0 new merges" in report
    assert "0 merges undone" in report
    assert not (tmp_path / "compare.csv").exists()


def test_a_folder_that_is_no_warehouse_is_named(badgelink, warehouse_copy, tmp_path):
    assert "elsewhere holds no warehouse" in badgelink("compare", "elsewhere", cwd=tmp_path, check=False).stderr
