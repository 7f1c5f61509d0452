"""The store is the one file that cannot be rebuilt."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store import database, erasures, exports, labels, person_ids
from badgelink.assets.store.claims import Claim
from badgelink.assets.store.database import open_store, revision
from badgelink.assets.store.decisions import add_decision, current_decisions, withdraw_decisions
from badgelink.assets.store.erased.forgetting import record_erasure
from badgelink.assets.store.sheet_questions import claim_asked, remember_questions
from badgelink.assets.warehouse import Warehouse
from tests.review.helpers import stored

SAME = Claim("people", True, frozenset({1, 2}), frozenset({8}))


@pytest.fixture
def empty(tmp_path):
    return Warehouse(tmp_path / "empty")


@pytest.fixture
def version_1(tmp_path):
    warehouse = Warehouse(tmp_path)
    with closing(sqlite3.connect(warehouse.store)) as store:
        store.executescript(Path(__file__).with_name("store_version_1.sql").read_text(encoding="utf-8"))
    return warehouse


def add(warehouse):
    with open_store(warehouse) as store:
        return add_decision(store, SAME, "command", "Tester").decision_id


def layout(warehouse):
    with open_store(warehouse) as store:
        names = store.execute("select type, name from sqlite_master").fetchall()
        return {each: store.execute("select * from pragma_table_info(?)", each[1:]).fetchall() for each in names}


@pytest.mark.parametrize("left_at", range(1, database.VERSION))
def test_a_store_of_any_earlier_version_opens_whole(version_1, empty, left_at, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(database, "VERSION", left_at)
        revision(version_1)
    assert layout(version_1) == layout(empty)
    links = [tuple(link.values()) for link in current_decisions(version_1).to_pylist()]
    assert links == [(1, 3, True), (2, 3, True), (90, 3, True), (5, 6, False), (5, 7, False)]
    assert [each.withdrawn_by for each in stored(version_1)] == [None, "Tester", None, None]
    assert labels.current_labels(version_1).to_pylist() == [
        {"left_key": 1, "right_key": 2, "is_same": True, "weight": 40}
    ]
    assert [(pair.left_key, pair.right_key) for pair in labels.open_sample(version_1)] == [(6, 7)]
    assert erasures.erased_ids(version_1) == ["P-ERASED"]
    assert exports.last_export(version_1, exports.VERSION_1_FEED)["holdings"].to_pylist() == [
        {"registration_key": 1, "person_id": "P-KEPT"}
    ]
    ids = person_ids.recall(version_1, hasher=7)
    assert (ids.claims["expo", "2025"].tolist(), ids.redirects.tolist()) == ([(1, 11, 21), (2, 12, 21)], [(20, 21)])
    with open_store(version_1) as store:
        assert claim_asked(store, "q1", True) == SAME
        assert erasures.recall_erased(store).traces == [b"trace"]
    assert add(version_1) == 5


def test_an_upgrade_happens_whole_or_not_at_all(version_1, tmp_path, monkeypatch):
    before, later = version_1.store.read_bytes(), database.VERSION + 1
    script = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations") / str(later) / "notes.sql"
    script.parent.mkdir()
    monkeypatch.setattr(database, "MIGRATIONS", tmp_path / "migrations")
    monkeypatch.setattr(database, "VERSION", later)
    script.write_text("create table notes (note);\ndrop table nothing;\n")
    with pytest.raises(BadgelinkError):
        revision(version_1)
    assert version_1.store.read_bytes() == before

    script.write_text("create table notes (note);\n")
    assert ("table", "notes") in layout(version_1)
    assert len(stored(version_1)) == 4
    monkeypatch.undo()
    with pytest.raises(BadgelinkError, match="newer badgelink"):
        revision(version_1)


def test_a_damaged_store_is_named_and_left_alone(tmp_path):
    warehouse = Warehouse(tmp_path)
    warehouse.store.write_text("not a database " * 20)
    with pytest.raises(BadgelinkError, match=r"decisions\.sqlite cannot be used.*backup"):
        revision(warehouse)
    assert warehouse.store.read_text() == "not a database " * 20


def test_the_revision_follows_what_a_run_reads_and_nothing_else(empty):
    seen = [revision(empty)]
    assert not empty.store.exists()
    person_ids.propose(empty, person_ids.recall(empty, 7), 7, "seal")
    with open_store(empty) as store:
        remember_questions(store, [("q1", "people", "[1]", "[2]")])
    assert revision(empty) == seen[0]
    for change in (
        lambda: add(empty),
        lambda: withdraw_decisions(empty, [1], "Tester"),
        lambda: labels.record_labels(empty, {1: "same"}),
        lambda: record_erasure(empty, ["P000000000001"], [], lambda salt: []),
    ):
        change()
        assert revision(empty) not in seen
        seen.append(revision(empty))


def test_writers_who_start_together_all_get_through(empty):
    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(add, [empty] * 16)) == list(range(1, 17))
