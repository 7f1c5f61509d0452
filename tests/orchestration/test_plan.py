"""A run does only what has changed, and misses no change."""

import shutil

import pytest

from badgelink.assets.pipeline import plan
from badgelink.assets.pipeline.plan import note_run, plan_run
from badgelink.assets.store.database import open_store
from badgelink.assets.store.erased.forgetting import record_erasure
from badgelink.assets.warehouse import Warehouse
from tests.orchestration.helpers import write_export

EDITIONS = ["expo/2023", "expo/2024", "fair/2024"]


@pytest.fixture
def data(tmp_path):
    for edition in EDITIONS:
        write_export(tmp_path / "data", edition, ["1,Ada,Quill,,"])
    return tmp_path / "data"


@pytest.fixture
def warehouse(tmp_path, data):
    """As a run leaves it. Planning never opens the database."""
    warehouse = Warehouse(tmp_path / "warehouse")
    with open_store(warehouse):
        warehouse.database.write_text("built")
        warehouse.report.touch()
    note_run(warehouse, plan_run(data, warehouse).inputs)
    return warehouse


def to_read(data, warehouse, **options):
    planned = plan_run(data, warehouse, **options)
    assert not planned.is_current
    return [edition.key for edition in planned.to_read]


def test_nothing_changed(data, warehouse):
    assert plan_run(data, warehouse).is_current


def test_the_schedule_changes_no_result(data, warehouse):
    (data / "badgelink.toml").write_text('[schedule]\ncron = "0 5 * * *"')
    assert plan_run(data, warehouse).is_current


def test_a_warehouse_inside_the_data_folder_is_not_input(data):
    warehouse = Warehouse(data / "warehouse")
    warehouse.folder.mkdir()
    warehouse.report.touch()
    (data / "notes.txt").touch()
    assert plan_run(data, warehouse).stray_files == ["notes.txt"]


def test_only_a_changed_edition_is_read(data, warehouse):
    write_export(data, "expo/2024", ["1,Ida,Quill,,"])
    assert to_read(data, warehouse) == ["expo/2024"]


def test_a_removed_edition_is_not_kept(data, warehouse):
    shutil.rmtree(data / "fair")
    assert to_read(data, warehouse) == []
    assert plan_run(data, warehouse).to_keep == EDITIONS[:2]


def test_a_new_cut_off_links_again_without_reading(data, warehouse):
    assert to_read(data, warehouse, merge_at=0.5) == []
    (data / "badgelink.toml").write_text("[model]\nreview_at = 0.4")
    assert to_read(data, warehouse) == []


def test_a_lost_report_is_written_again(data, warehouse):
    warehouse.report.unlink()
    assert to_read(data, warehouse) == []


@pytest.mark.parametrize(
    "change",
    [
        lambda data, warehouse: (data / "badgelink.toml").write_text('[columns]\nlast_name = "Family"'),
        lambda data, warehouse: (data / "badgelink.toml").write_text('[extra]\nBorn = "date"'),
        lambda data, warehouse: record_erasure(warehouse, ["P000000000001"], [], lambda salt: []),
        lambda data, warehouse: warehouse.database.unlink(),
        lambda data, warehouse: warehouse.database.write_text("edited by hand"),
        lambda data, warehouse: warehouse.write_ahead_log.touch(),
        lambda data, warehouse: (warehouse.folder / plan.NOTE).write_text("{"),
    ],
    ids=["columns", "extra", "erasure", "deleted", "edited", "being edited", "damaged note"],
)
def test_everything_is_read_again_after(change, data, warehouse):
    change(data, warehouse)
    assert to_read(data, warehouse) == EDITIONS


def test_new_code_reads_everything_again(data, warehouse, monkeypatch):
    monkeypatch.setattr(plan, "code_fingerprint", lambda: "the next release")
    assert to_read(data, warehouse) == EDITIONS


def test_rebuild_reads_what_has_not_changed(data, warehouse):
    assert to_read(data, warehouse, rebuild=True) == EDITIONS


def test_only_leaves_other_changes_for_later(data, warehouse):
    for edition in ("expo/2023", "fair/2024", "new/2025"):
        write_export(data, edition, ["1,Ida,Quill,,"])
    assert to_read(data, warehouse, only=["fair/2024"]) == ["fair/2024"]
    note_run(warehouse, plan_run(data, warehouse, only=["fair/2024"]).inputs)
    assert to_read(data, warehouse) == ["expo/2023", "new/2025"]


def test_only_never_drops_an_edition_that_cannot_be_kept(data, warehouse):
    (warehouse.folder / plan.NOTE).unlink()
    assert to_read(data, warehouse, only=["fair/2024"]) == EDITIONS
