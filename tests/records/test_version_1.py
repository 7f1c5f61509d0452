"""A warehouse of release 0.1.0 opens with its ids, decisions, labels, erasures and place in the feed."""

import csv
import re

import pytest

from badgelink.app.cli import main
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.safeguards import safeguard
from badgelink.assets.store.database import open_store
from badgelink.assets.store.identity.marks import hasher
from badgelink.assets.store.labels import current_labels
from badgelink.assets.warehouse import connect
from tests.records.earlier import EDITIONS, ERASED, SCANS, as_released
from tests.records.histories import changed, keys_of, visitor

EXPO = "expo/2025"
STAYING = EDITIONS[EXPO][: -len(ERASED)]


@pytest.fixture
def folder(tmp_path):
    return as_released(tmp_path)


def published(folder, column):
    """A column of the registrations of 2025, by email."""
    with folder.warehouse.read() as db:
        rows = "registrations r join registration_people p using (registration_key) where r.edition = '2025'"
        return dict(db.sql(f"select email, {column} from {rows}").fetchall())


def renumbered(rows):
    """Each row with the id of the next."""
    return [changed(row, id=rows[(n + 1) % len(rows)]["Registration ID"]) for n, row in enumerate(rows)]


def test_it_opens_whole_though_its_input_was_renumbered_and_renamed_first(folder, badgelink, capsys):
    ids = published(folder, "person_id")
    folder.save(EXPO, renumbered(EDITIONS[EXPO]))
    folder.move("expo", "fair")
    root = folder.data.parent
    said = badgelink("run", cwd=root).stdout

    assert published(folder, "person_id") == ids
    assert re.search("from 5 labels", said)
    assert len(current_labels(folder.warehouse)) == 5
    options = ["--warehouse", str(folder.warehouse.folder)]
    assert main(["decide", "list", *options]) == 0
    assert capsys.readouterr().out.endswith("2 holds\n")
    assert main(["export", "--to", str(root / "crm"), "--unchecked", *options]) == 0
    with (root / "crm/changes.csv").open(encoding="utf-8-sig") as file:
        assert [row["change"] for row in csv.DictReader(file)] == ["erasure"] * 3


def test_without_its_database_its_keys_still_follow_their_rows(folder):
    with open_store(folder.warehouse) as store, connect() as db:
        if store.execute("select hasher from id_claims").fetchone() != (hasher(db),):
            pytest.skip("this DuckDB hashes otherwise than the one that made the warehouse")
    keys = published(folder, "registration_key")
    folder.warehouse.database.unlink()
    rows = [changed(row, title="Director") for row in renumbered(STAYING)]
    assert folder.keys(EXPO, rows)[: len(rows)] == [keys[row["Email"]] for row in rows]


def test_scans_keep_their_keys_and_a_newcomer_gets_none_that_was_used(folder):
    with folder.warehouse.read() as db:
        scans = [key for (key,) in db.sql("select scan_key from scans order by scan_id").fetchall()]
    keys = published(folder, "registration_key")
    folder.save(EXPO, [scan | {"Scan ID": f"S{2 - n}"} for n, scan in enumerate(SCANS)], "scans/stand.csv")
    newcomer, *rest = folder.keys(EXPO, [visitor(30, id="R1"), *STAYING[2:]])
    assert newcomer not in keys.values()
    assert rest[-3:] == scans


def test_its_erasures_go_on_matching_and_teach_todays_hashes(folder):
    def let_in(name, rows):
        folder.save(name, rows)
        return folder.load(name).rows.raw_registrations["registration_id"].to_pylist()

    lukasz, joerg, una = ERASED
    assert let_in("expo/2026", [changed(lukasz, first="Luke", last="W"), visitor(0)]) == ["R0"]
    assert len(keys_of(folder.load(EXPO))) == len(STAYING) + len(SCANS)
    respelt = [
        changed(lukasz, email="LWeissbrod+fair@googlemail.com"),
        changed(joerg, first="Dr. Joerg"),
        changed(joerg, id="colleague", first="Petra", last="Amsel"),
    ]
    assert let_in("expo/2027", respelt) == ["colleague"]
    folder.move(EXPO, "fair/2025")
    assert len(let_in("fair/2025", [*STAYING, changed(una, id="X", first="U.")])) == len(STAYING)


@pytest.mark.parametrize("lost", ["erased_traces", "id_claims"])
def test_a_store_that_knows_less_than_its_database_is_refused(folder, lost):
    safeguard(folder.warehouse)
    with open_store(folder.warehouse) as store:
        store.execute(f"delete from {lost}")
        store.execute("update id_redirects set seal = 'of an earlier run'")
    with pytest.raises(BadgelinkError, match="is older than"):
        safeguard(folder.warehouse)


def test_a_store_that_is_only_newer_is_not_refused(folder):
    older = folder.warehouse.database.read_bytes()
    folder.save(EXPO, [*EDITIONS[EXPO], visitor(30)])
    folder.run()
    folder.warehouse.database.write_bytes(older)
    safeguard(folder.warehouse)
    assert len(published(folder, "person_id")) == len(STAYING)
