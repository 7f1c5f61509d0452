"""`badgelink ui` as a data team uses it: the real daemon, and a real browser."""

import socket
import subprocess
import urllib.request
from contextlib import suppress
from types import SimpleNamespace

import dagster as dg
import pytest

from badgelink.assets.pipeline.plan import last_run
from badgelink.assets.pipeline.specs import asset_key
from badgelink.assets.warehouse import Warehouse
from tests.conftest import COMMAND
from tests.orchestration.helpers import eventually, query, write_export

ROWS = ["1,Ada,Quill,ada@quill.example,Quill Ltd", "2,Bo,Rook,bo@rook.example,Rook Ltd"]


@pytest.fixture(scope="module")
def ui(badgelink, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ui")
    data, warehouse = folder / "data", Warehouse(folder / "warehouse")
    for edition in ("expo/2023", "fair/2023"):
        write_export(data, edition, ROWS)
    (data / "badgelink.toml").write_text('[schedule]\nsettle_seconds = 1\ncron = "0 0 29 2 *"')
    badgelink("run", data, "--warehouse", warehouse.folder)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"

    def is_up():
        assert server.poll() is None, "badgelink ui stopped"
        with suppress(OSError), urllib.request.urlopen(f"{url}/server_info"):
            return True

    with subprocess.Popen([COMMAND, "ui", "data", "--port", str(port)], cwd=folder) as server:
        try:
            eventually(is_up, "the UI")
            with dg.DagsterInstance.from_config(str(warehouse.folder / "dagster")) as instance:
                yield SimpleNamespace(url=url, port=port, data=data, warehouse=warehouse, instance=instance)
        finally:
            server.terminate()
            try:
                server.wait(timeout=90)
            finally:
                server.kill()


def finished(runs):
    return all(run.is_finished for run in runs) and runs


def test_a_port_in_use_is_explained(badgelink, ui):
    done = badgelink("ui", ui.data, "--warehouse", ui.warehouse.folder, "--port", ui.port, check=False)
    assert "Choose another with --port" in done.stderr


def test_the_daemon_refreshes_an_edition_that_is_dropped_in(ui):
    write_export(ui.data, "expo/2024", ROWS[:1])
    wanted = dg.RunsFilter(tags={"dagster/sensor_name": "badgelink_exports", "dagster/partition": "expo/2024"})
    (run,) = eventually(lambda: finished(ui.instance.get_runs(wanted)), "the sensor's run")
    assert run.is_success
    assert query(ui.warehouse, "select first_name from registrations where edition = '2024'") == [("Ada",)]


def test_a_backfill_from_the_lineage_view_links_once(ui, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_default_timeout(90_000)
    page.goto(f"{ui.url}/runs")
    page.get_by_text(ui.instance.get_runs()[-1].run_id[:8]).first.wait_for()  # the one from `badgelink run`

    ui.warehouse.database.unlink()  # gives the backfill work, of a kind that the sensor leaves alone
    page.goto(f"{ui.url}/asset-groups")
    for group in ("intake", "staging", "linking", "marts", "report"):
        page.get_by_role("button", name=group).first.wait_for()
    page.get_by_role("button", name="Materialize all").click()
    page.get_by_role("dialog").get_by_role("button", name="All", exact=True).click()
    page.get_by_role("button", name="Launch backfill").click()

    def all_runs():
        """Dagster gives the assets after intake a run of their own, which ends with the report."""
        backfills = ui.instance.get_backfills()
        runs = backfills and ui.instance.get_runs(dg.RunsFilter(tags={"dagster/backfill": backfills[0].backfill_id}))
        assert not any(run.is_failure for run in runs)
        return any(asset_key("report") in run.asset_selection for run in runs) and finished(runs)

    runs = eventually(all_runs, "the backfill")
    assert all(run.is_success for run in runs)
    assert [entry.user_message for run in runs for entry in ui.instance.all_logs(run.run_id)].count("Linking") == 1
    assert len(query(ui.warehouse, "from edition_attendance")) == len(last_run(ui.warehouse)[0].editions) >= 2
    assert all(url.startswith((ui.url, "blob:", "data:")) for url in requests)
