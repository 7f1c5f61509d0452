import re
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from badgelink.assets.store.erased.forgetting import record_erasure
from badgelink.assets.store.identity import person_ids, succession
from badgelink.assets.store.identity.person_ids import assign_person_ids, confirm_person_ids
from badgelink.assets.warehouse import Warehouse

TEXT = ("show", "edition", "registration_id", "first_name", "last_name", "email", "company")
SCHEMA = pa.schema([(name, pa.string()) for name in TEXT] + [("registration_key", pa.int64())])
DB = duckdb.connect()


def row(key, **details):
    """Each key is a different visitor unless told otherwise. Its last digit picks the edition."""
    usual = {"edition": str(2020 + key % 10 % 3), "first_name": f"Ann{key}", "last_name": f"Lee{key}"}
    return {"show": "expo", "registration_id": str(key), "registration_key": key} | usual | details


def run(warehouse, *people, publish=True):
    """Assign ids to people given as lists of rows or keys. Each run starts from an empty database."""
    people = [[each if isinstance(each, dict) else row(each) for each in person] for person in people]
    rows = [each for person in people for each in person]
    clusters = pa.table(
        {
            "registration_key": pa.array([each["registration_key"] for each in rows], pa.int64()),
            "cluster_key": pa.array([person[0]["registration_key"] for person in people for _ in person], pa.int64()),
            "stint_key": pa.nulls(len(rows), pa.int64()),
            "has_own_email": pa.array([not each.get("email", "info@").startswith("info@") for each in rows], "bool"),
            "has_own_phone": pa.repeat(False, len(rows)),
        }
    )
    DB.register("given", pa.Table.from_pylist(rows, SCHEMA))
    DB.execute("create or replace table registrations as from given")
    tables = assign_person_ids(warehouse, DB, clusters)
    DB.register("registration_people", tables["registration_people"])
    if publish:
        confirm_person_ids(warehouse, DB)
    ids = {each["registration_key"]: each["person_id"] for each in tables["registration_people"].to_pylist()}
    return ids, {each["old_person_id"]: each["person_id"] for each in tables["person_redirects"].to_pylist()}


@contextmanager
def fresh():
    with tempfile.TemporaryDirectory() as folder:
        yield Warehouse(Path(folder))


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path)


def grouped(owners):
    return [[key for key, each in enumerate(owners) if each == owner] for owner in set(owners)]


partitions = st.lists(st.integers(0, 4), min_size=9, max_size=9).map(grouped)
few = settings(max_examples=15, deadline=None)


@few
@given(st.lists(partitions, min_size=2, max_size=4))
def test_ids_follow_their_registrations_through_any_regrouping(history):
    holders, before = {}, {}
    with fresh() as warehouse:
        for people in history:
            ids, redirects = run(warehouse, *people)
            live = set(ids.values())
            assert sorted(map(sorted, people)) == sorted(sorted(k for k in ids if ids[k] == each) for each in live)
            assert set(redirects.values()) <= live
            assert not set(redirects) & live
            for old, keys in holders.items():
                assert redirects.get(old, old) in {ids[key] for key in keys}, "an id is lost, or went to a stranger"
            for old in set(before.values()):
                parts = Counter(ids[key] for key in before if before[key] == old)
                assert parts[redirects.get(old, old)] == max(parts.values())
            holders |= {each: [key for key in ids if ids[key] == each] for each in live}
            before = ids
        assert run(warehouse, *history[-1]) == (ids, redirects)


@few
@given(partitions, st.randoms(use_true_random=False))
def test_first_ids_do_not_depend_on_order_and_are_safe_in_a_spreadsheet(people, random):
    shuffled = random.sample([random.sample(person, len(person)) for person in people], len(people))
    with fresh() as one, fresh() as other:
        ids, _ = run(one, *people)
        assert run(other, *shuffled)[0] == ids
    assert all(re.fullmatch("P[0-9A-F]{12}", each) for each in ids.values())


@few
@given(partitions, partitions, partitions)
def test_a_run_that_is_not_published_leaves_no_trace(first, failed, second):
    with fresh() as troubled, fresh() as calm:
        run(troubled, *first)
        run(troubled, *failed, publish=False)
        run(calm, *first)
        assert run(troubled, *second) == run(calm, *second)


@few
@given(partitions, st.integers(0, 2))
def test_an_edition_removed_and_put_back_has_its_ids_again(people, edition):
    with fresh() as warehouse:
        before = run(warehouse, *people)
        ids, _ = run(warehouse, *filter(None, ([key for key in person if key % 3 != edition] for person in people)))
        assert ids.items() <= before[0].items()
        assert run(warehouse, *people) == before


@few
@given(partitions)
def test_undoing_a_merge_gives_both_people_their_old_ids(people):
    with fresh() as warehouse:
        before = run(warehouse, *people)
        run(warehouse, [key for person in people[:2] for key in person], *people[2:])
        assert run(warehouse, *people) == before


def test_chains_of_redirects_are_flattened_even_for_registrations_that_left(warehouse):
    ids, _ = run(warehouse, [1], [2, 3], [4, 5, 6, 7])
    run(warehouse, [1, 2, 3], [4, 5, 6, 7])
    assert run(warehouse, [2, 3, 4, 5, 6, 7])[1] == {ids[1]: ids[4], ids[2]: ids[4]}


def test_only_the_proposal_that_matches_the_database_is_confirmed(warehouse):
    before = run(warehouse, [1, 2, 3])
    run(warehouse, [1], [2, 3], publish=False)
    DB.register("registration_people", pa.table({"registration_key": [1], "person_id": [before[0][1]]}))
    confirm_person_ids(warehouse, DB)
    assert run(warehouse, [1, 2, 3]) == before


ANN = {"first_name": "Ann", "last_name": "Müller", "email": "ann@acme.example", "company": "Acme"}


def test_somebody_whose_registrations_are_all_replaced_is_known_by_name_email_and_company(warehouse):
    before, _ = run(warehouse, [row(1, **ANN)])
    assert run(warehouse, [row(2, **ANN)]) == ({2: before[1]}, {})


def test_a_namesake_in_another_edition_does_not_get_an_absent_persons_id(warehouse):
    name = {"first_name": "Wei", "last_name": "Li"}
    before, _ = run(warehouse, [row(1, **name)])
    assert run(warehouse, [row(2, **name)])[0][2] != before[1]


def test_ids_survive_a_release_of_duckdb_that_hashes_otherwise(warehouse, monkeypatch):
    before = run(warehouse, [1, 2], [3])
    monkeypatch.setattr(person_ids, "hasher", lambda db: 1)
    monkeypatch.setattr(person_ids, "ROWS", person_ids.ROWS.replace("hash(", "hash('new', "))
    assert run(warehouse, [1, 2], [3]) == before


def test_a_drawn_id_that_is_taken_is_drawn_again(warehouse, monkeypatch):
    monkeypatch.setattr(succession, "ISSUE", succession.ISSUE.replace(">> 16", ">> 59"))  # only 32 ids to draw from
    record_erasure(warehouse, [f"P{number:012X}" for number in range(8)], [], lambda salt: [])
    absent, _ = run(warehouse, *([key] for key in range(8)))
    present, _ = run(warehouse, *([key] for key in range(8, 16)))
    issued = {int(each[1:], 16) for each in (absent | present).values()}
    assert len(issued) == 16
    assert issued <= set(range(8, 32))


def test_an_empty_portfolio_has_no_ids(warehouse):
    assert run(warehouse) == ({}, {})
