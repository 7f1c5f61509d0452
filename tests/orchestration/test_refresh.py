"""A warehouse that is refreshed edition by edition is the one that a single run would build."""

import shutil

import duckdb

from badgelink.assets.warehouse import Warehouse
from tests.orchestration.helpers import editions_of, history, materialised, people, query

STAGED = ("registrations", "scans", "rejected_rows", "source_files", "surname_frequencies", "edition_attendance")


def test_loading_in_any_order_gives_the_same_people_and_keeps_their_ids(badgelink, portfolio, built, tmp_path):
    warehouse, editions = Warehouse(tmp_path), editions_of(portfolio.data)
    latest = [edition for edition in editions if edition.endswith(editions[-1][-4:])]

    def load(*names):
        badgelink("run", portfolio.data, "--warehouse", tmp_path, *(f"--only={name}" for name in names))
        return dict(query(warehouse, "select registration_key, person_id from registration_people"))

    load(editions[-2])
    assert query(warehouse, """select distinct "show" || '/' || edition from registrations""") == [(editions[-2],)]
    before = load(*(edition for edition in editions if edition not in latest))
    after = load(*latest)

    assert people(warehouse) == people(built)
    assert sum(after[key] == person for key, person in before.items()) >= 0.98 * len(before)
    redirects = dict(query(warehouse, "select old_person_id, person_id from person_redirects"))
    assert {redirects.get(person, person) for person in before.values()} <= set(after.values())


def test_corrected_shortened_and_removed_exports_leave_no_stale_row(badgelink, data_copy, tmp_path):
    refreshed, fresh = Warehouse(tmp_path / "refreshed"), Warehouse(tmp_path / "fresh")
    badgelink("run", data_copy, "--warehouse", refreshed.folder)
    corrected, shortened, emptied, *_ = sorted(data_copy.glob("*/*/registrations.csv"))
    corrected.write_text(corrected.read_text().replace("an", "en"))
    shortened.write_text("".join(shortened.read_text().splitlines(keepends=True)[:20]))
    emptied.write_text(emptied.read_text().splitlines()[0])
    shutil.rmtree(data_copy / editions_of(data_copy)[-1])
    min(data_copy.glob("*/*/scans/*")).unlink()

    badgelink("run", data_copy, "--warehouse", refreshed.folder, "--accept-loss")
    badgelink("run", data_copy, "--warehouse", fresh.folder)

    for table in STAGED:
        # A corrected row keeps the key that it had, which a new warehouse cannot know.
        rows = f"select columns(lambda name: name <> 'registration_key') from {table} order by all"
        assert query(refreshed, rows) == query(fresh, rows), table
    assert people(refreshed) == people(fresh)


def test_a_decision_is_applied_without_reading_any_edition(badgelink, portfolio, warehouse_copy):
    pair = query(warehouse_copy, "select min(person_id), max(person_id) from people")[0]
    badgelink("decide", "same", *pair, "--warehouse", warehouse_copy.folder)
    badgelink("run", portfolio.data, "--warehouse", warehouse_copy.folder, installed=True)
    with history(warehouse_copy) as instance:
        assert {edition for _, edition in materialised(instance, instance.get_runs(limit=1))} == {None}
    assert set(pair) in map(set, query(warehouse_copy, "select old_person_id, person_id from person_redirects"))


def test_every_table_can_be_read_from_a_copy_under_another_name(built, tmp_path):
    with duckdb.connect() as db:
        db.execute(f"attach '{shutil.copy(built.database, tmp_path / 'copy.duckdb')}' as other (read_only)")
        names = [name for (name,) in db.sql("select schema_name || '.' || table_name from duckdb_tables()").fetchall()]
        counts = {name: len(db.sql(f"from other.{name}")) for name in names}
    assert counts["main.people"] > 0
