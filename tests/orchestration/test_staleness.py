"""A run builds only what has changed, and misses no change."""

import shutil

import pytest

from badgelink.assets.settings import load_settings
from badgelink.assets.store.claims import Claim
from badgelink.assets.store.corrections import Change, record_corrections
from badgelink.assets.store.database import open_store
from badgelink.assets.store.decisions import add_decision
from badgelink.assets.store.erased.forgetting import record_erasure
from badgelink.assets.warehouse import Warehouse
from badgelink.assets.working import opening
from badgelink.assets.working.inputs import file_versions, input_versions, unread_files
from badgelink.assets.working.ledger import WHOLE
from badgelink.assets.working.versions import name_of, version_for
from badgelink.orchestration.partitions import RANGE_END, RANGE_START, run_requests
from badgelink.orchestration.staleness import find_stale, in_order
from tests.orchestration.helpers import visitors, write_export

EDITIONS = ["expo/2023", "expo/2024", "fair/2023", "fair/2024"]
FITTED = {"employer_weights", "career_weights", "scan_weights"}


@pytest.fixture
def data(tmp_path):
    for edition in EDITIONS:
        write_export(tmp_path / "data", edition, visitors(1))
    return tmp_path / "data"


@pytest.fixture
def warehouse(tmp_path, data):
    """With the ledger that a run leaves. Finding what is stale reads no table."""
    warehouse = Warehouse(tmp_path / "warehouse")
    with opening.open_work(data, warehouse, load_settings(data)) as work:
        warehouse.report.touch()
        warehouse.database.write_text("built")
        inputs = input_versions(work)
        for spec in in_order():
            for edition in EDITIONS if spec.partitions_def else [WHOLE]:
                version = version_for(spec, edition, work.ledger, inputs | file_versions(work.editions.get(edition)))
                work.ledger.record(name_of(spec.key), edition, version)
        work.ledger.unchecked.clear()
        work.ledger.note_publishing(opening.REPORT, opening.published_stamp(warehouse))
    return warehouse


@pytest.fixture
def stale(data, warehouse):
    def find(only=None, merge_at=None):
        with opening.open_work(data, warehouse, load_settings(data).merging_at(merge_at)) as work:
            return find_stale(work, work.known_editions if only is None else only)

    return find


def test_nothing_changed(stale):
    assert not stale()


def test_the_schedule_changes_no_result(data, stale):
    (data / "badgelink.toml").write_text('[schedule]\ncron = "0 5 * * *"')
    assert not stale()


def test_a_warehouse_inside_the_data_folder_is_not_input(data):
    (data / "notes.txt").touch()
    with opening.open_work(data, Warehouse(data / "warehouse"), load_settings(data)) as work:
        assert unread_files(work) == ["notes.txt"]


def test_changed_registrations_are_read_and_linked(data, stale):
    write_export(data, "expo/2024", visitors(2))
    found = stale()
    assert list(found.editions) == ["expo/2024"]
    assert set(found.editions["expo/2024"]) == {"raw_registrations", "source_files", "rejected_rows", "registrations"}
    assert {*FITTED, "merges", "people", "report"} <= set(found.then)


def test_a_new_scan_file_links_no_registration_again(data, stale):
    write_export(data, "expo/2024", visitors(1), "scans/stand.csv")
    found = stale()
    assert set(found.editions["expo/2024"]) == {"raw_scans", "source_files", "rejected_rows", "scans"}
    assert {"scan_candidates", "scan_matches", "report"} <= set(found.then)
    assert not {"employers", "employer_weights", "stints", "career_scores", "merges"} & set(found.then)
    assert not {"people", "lead_profiles", "attendances"} & set(found.then)


def test_a_changed_segment_fits_nothing_again(data, stale):
    (data / "badgelink.toml").write_text('[segments.press]\nroles = ["press"]')
    found = stale()
    assert {"run_info", "report"} <= set(found.then)
    assert not found.editions and not {*FITTED, "merges", "people"} & set(found.then)


def test_a_changed_title_is_read_again_without_linking(data, stale):
    (data / "badgelink.toml").write_text('[titles]\nWizard = { seniority = "chief" }')
    found = set(stale().then)
    assert {"job_titles", "people", "lead_profiles"} <= found and not {*FITTED, "merges"} & found


def test_a_new_cut_off_merges_again_from_the_stored_scores(stale):
    found = stale(merge_at=0.5)
    assert {"stints", "merges", "scan_matches"} <= set(found.then)
    assert not found.editions and "employer_scores" not in found.then


def test_a_decision_links_again_without_reading(warehouse, stale):
    with open_store(warehouse) as store:
        add_decision(store, Claim("people", True, frozenset({1}), frozenset({2})), "command", "Ada")
    found = stale()
    assert "merges" in found.then and "employers" not in found.then and not found.editions


def test_a_correction_finds_the_companies_again_without_linking(warehouse, stale):
    record_corrections(warehouse, [Change("join", ("one.example", "other.example"))], "Ada")
    found = stale()
    assert {"companies", "people", "employments", "report"} <= set(found.then)
    assert "merges" not in found.then and not found.editions


@pytest.mark.parametrize("change", [lambda files: files.report.unlink(), lambda files: files.write_ahead_log.touch()])
def test_a_lost_or_edited_warehouse_is_published_again(warehouse, stale, change):
    change(warehouse)
    assert set(stale().then) == {"report", "run_info"}


@pytest.mark.parametrize(
    "change",
    [
        lambda data, warehouse: (data / "badgelink.toml").write_text('[columns]\nlast_name = "Family"'),
        lambda data, warehouse: (data / "badgelink.toml").write_text('[extra]\nBorn = "date"'),
        lambda data, warehouse: record_erasure(warehouse, ["P000000000001"], [], lambda salt: []),
        lambda data, warehouse: warehouse.database.unlink(),
        lambda data, warehouse: warehouse.working_database.unlink(),
        lambda data, warehouse: warehouse.working_database.touch(),
        lambda data, warehouse: warehouse.ledger.write_text("{"),
    ],
    ids=["columns", "extra", "erasure", "unpublished", "deleted", "edited", "damaged ledger"],
)
def test_everything_is_read_again_after(change, data, warehouse, stale):
    change(data, warehouse)
    assert list(stale().editions) == EDITIONS


def test_new_code_reads_everything_again(stale, monkeypatch):
    monkeypatch.setattr(opening, "code_fingerprint", lambda: "the next release")
    assert list(stale().editions) == EDITIONS


def test_only_leaves_other_changes_for_later(data, stale):
    for edition in ("expo/2023", "fair/2024", "new/2025"):
        write_export(data, edition, visitors(2))
    shutil.rmtree(data / "expo" / "2024")
    assert list(stale(only=["fair/2024"]).editions) == ["fair/2024"]


def test_runs_cover_the_stale_editions_and_no_others_and_link_once(data, warehouse):
    for edition in ("expo/2024", "fair/2023", "new/2025"):
        write_export(data, edition, visitors(2))
    shutil.rmtree(data / "expo" / "2023")
    with opening.open_work(data, warehouse, load_settings(data)) as work:
        requests = run_requests(work, find_stale(work, work.known_editions), work.known_editions)
    assert [request.tags for request in requests] == [
        {RANGE_START: "expo/2024", RANGE_END: "fair/2023"},
        {"dagster/partition": "new/2025"},
        {"dagster/partition": "expo/2023"},
        {},
    ]
    assert ["merges" in map(name_of, request.asset_selection) for request in requests] == [False, False, False, True]
