"""The schedule, the sensor and single assets, with real runs. What Dagster records must be true of the warehouse."""

import shutil
import threading

import dagster as dg
import pytest

from badgelink.assets.warehouse import Warehouse
from badgelink.assets.working.steps import asset_key
from badgelink.orchestration.partitions import RANGE_END, RANGE_START
from tests.orchestration.helpers import BROKEN, Deployment, materialised, published, query, visitors, write_export

EDITIONS = ["expo/2023", "expo/2024", "fair/2023", "fair/2024"]
GREEN = dict.fromkeys(EDITIONS, "MATERIALIZED")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Each test leaves it with every edition loaded and published."""
    folder = tmp_path_factory.mktemp("automation")
    for edition in EDITIONS:
        write_export(folder / "data", edition, visitors(5))
    (folder / "data" / "badgelink.toml").write_text("[schedule]\nsettle_seconds = 1")
    with dg.instance_for_test() as instance:
        site = Deployment(folder / "data", Warehouse(folder / "warehouse"), instance)
        site.sense()  # which adds the partitions
        assert site.run(None, {RANGE_START: EDITIONS[0], RANGE_END: EDITIONS[-1]}, {}).success
        yield site


def partitions_in(site, runs):
    return {edition for _, edition in materialised(site.instance, runs)} - {None}


def test_all_rests_when_nothing_has_changed(site):
    assert site.sense().skip_message == site.fire().skip_message == "Nothing has changed since the last run."
    assert site.status("registrations") == site.status("scans") == GREEN


def test_the_sensor_notices_a_file_of_contacts(site):
    (path := site.data / "contacts" / "crm.csv").parent.mkdir()
    path.write_text("Contact ID,Name\n1,Una Reid\n")
    [request] = site.settle().run_requests
    assert request.tags["dagster/partition"] == "contacts/crm"
    path.unlink()
    assert not site.settle().run_requests


def test_a_broken_export_fails_alone_and_loads_once_it_is_mended(site):
    before = published(site.warehouse)
    write_export(site.data, "fair/2024", [BROKEN])
    write_export(site.data, "expo/2023", visitors(6))
    runs = site.launch(site.settle())
    assert [run.success for run in runs] == [True, False, True]
    assert published(site.warehouse) == before | {"expo/2023": 6}
    assert site.status("registrations") == GREEN | {"fair/2024": "FAILED"}
    assert "fair/2024" in site.warehouse.report.read_text()
    assert site.sense().skip_message == "Waiting for new files or settings for fair/2024, whose last run says why."

    retried = site.launch(site.fire())
    assert [run.success for run in retried] == [False, True] and not materialised(site.instance, retried)

    write_export(site.data, "fair/2024", visitors(7))
    write_export(site.data, "expo/2023", visitors(7))
    runs = site.launch(site.settle())
    assert partitions_in(site, runs) == {"expo/2023", "fair/2024"}, "the editions between them were not loaded"
    assert published(site.warehouse) == before | {"expo/2023": 7, "fair/2024": 7}
    assert site.status("registrations") == site.status("raw_registrations") == GREEN


def test_an_edition_that_is_moved_out_keeps_its_rows_and_loads_when_it_is_back(site, tmp_path):
    before = published(site.warehouse)
    shutil.move(site.data / "expo/2024", tmp_path / "away")
    assert not site.launch(site.settle())[0].success
    assert published(site.warehouse) == before
    shutil.move(tmp_path / "away", site.data / "expo/2024")
    assert all(run.success for run in site.launch(site.settle()))
    assert site.status("registrations") == GREEN and not site.sense().run_requests


def test_the_sensor_wakes_for_an_opt_out_list_once_it_has_arrived(site):
    (site.data / "opt-outs").mkdir()
    (site.data / "opt-outs/list.csv").write_text("Email\nada.quill@firm0.example\n")
    assert site.sense().skip_message == "Waiting for the opt-out lists to stop changing."
    assert [run.success for run in site.launch(site.sense())] == [True]
    assert query(site.warehouse, "select first_name from people where not has_marketing_consent") == [("Ada",)]
    assert not site.sense().run_requests


def test_a_run_that_was_stopped_is_asked_for_again_but_not_for_ever(site):
    write_export(site.data, "expo/2024", visitors(8))
    ticks = [site.settle(), *(site.sense() for _ in range(3))]
    assert [len(tick.run_requests) for tick in ticks] == [1, 1, 1, 0]
    assert "has failed 3 times" in ticks[-1].skip_message
    assert site.launch(ticks[1])[0].success and published(site.warehouse)["expo/2024"] == 8


def test_the_schedule_waits_for_a_file_that_is_being_copied(site):
    before, copied = published(site.warehouse), threading.Event()

    def copy():
        while not copied.wait(0.1):
            write_export(site.data, "fair/2023", visitors(6))

    write_export(site.data, "fair/2023", visitors(6))
    copying = threading.Thread(target=copy)
    copying.start()
    try:
        assert site.fire().skip_message == "Waiting for the files of fair/2023 to stop changing."
    finally:
        copied.set()
        copying.join()

    asked = site.fire()
    write_export(site.data, "fair/2023", visitors(7))
    assert not site.launch(asked)[0].success, "the copy went on while the run was in the queue"
    assert published(site.warehouse) == before
    write_export(site.data, "fair/2023", visitors(9))
    site.launch(site.fire())
    assert published(site.warehouse)["fair/2023"] == 9


def test_an_asset_alone_publishes_nothing_and_the_report_follows_only_whole_tables(site):
    write_export(site.data, "expo/2023", visitors(12))
    before = site.warehouse.database.read_bytes()
    assert materialised(site.instance, [site.materialise("people")]) == {("people", None)}
    counted = site.instance.get_latest_materialization_event(asset_key("people")).asset_materialization.metadata
    assert [(counted["dagster/row_count"].value,)] == query(site.warehouse, "select count(*) from people")

    assert site.materialise("raw_registrations", edition="expo/2023").success
    [failure] = site.materialise("report").get_step_failure_events()
    assert "Older than the tables that they are built from" in failure.step_failure_data.error.message
    assert site.warehouse.database.read_bytes() == before

    assert ("report", None) in materialised(site.instance, site.launch(site.settle()))
    assert published(site.warehouse)["expo/2023"] == 12


def test_the_log_and_the_partition_say_what_was_skipped_or_set_aside(site):
    write_export(site.data, "fair/2024", [*visitors(7), "90,,,,", "91,,,,"])
    (site.data / "fair/2024/floor plan.pdf").touch()
    [run] = site.launch(site.settle())
    logged = "\n".join(entry.user_message for entry in site.instance.all_logs(run.run_id))
    [event] = [each for each in run.asset_materializations_for_node("raw_rows") if "raw_reg" in str(each.asset_key)]
    for told in (logged, event.metadata["needs attention"].value):
        assert "fair/2024/floor plan.pdf: Not read" in told
        assert "fair/2024/registrations.csv: 2 rows set aside, from line 9: no name" in told


def test_a_loss_is_confirmed_in_the_runs_configuration(site):
    write_export(site.data, "fair/2023", visitors(2))
    assert not site.launch(site.settle())[0].success
    assert site.materialise(edition="fair/2023", accept_loss=True).success
    assert published(site.warehouse)["fair/2023"] == 2
