"""`badgelink ui` as a data team uses it: the real daemon, and a real browser."""

import re
import socket
import subprocess
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import dagster as dg
import psutil
import pytest

from badgelink.assets.publishing import locked
from badgelink.assets.warehouse import Warehouse
from tests.conftest import COMMAND
from tests.orchestration.helpers import BROKEN, eventually, history, materialised, published, visitors, write_export

EDITIONS = ["expo/2023", "expo/2024", "fair/2023"]


@dataclass
class Ui:
    folder: Path
    port: int
    server: subprocess.Popen = None

    def __post_init__(self):
        self.data, self.warehouse = self.folder / "data", Warehouse(self.folder / "warehouse")
        self.url, self.terminal = f"http://127.0.0.1:{self.port}", self.folder / "terminal.txt"

    def start(self):
        with self.terminal.open("a") as terminal:
            command = [COMMAND, "ui", "--port", str(self.port)]
            self.server = subprocess.Popen(command, cwd=self.folder, stdout=terminal, stderr=terminal)
        eventually(self.is_up, "the UI")

    def is_up(self):
        assert self.server.poll() is None, self.terminal.read_text()
        with suppress(OSError), urllib.request.urlopen(f"{self.url}/server_info"):
            return True

    def processes(self):
        return [process := psutil.Process(self.server.pid), *process.children(recursive=True)]

    def runs(self, **tags):
        return self.instance.get_runs(dg.RunsFilter(tags={f"dagster/{name}": value for name, value in tags.items()}))

    def backfill(self, page):
        """Launch one for every asset and edition, from the lineage view."""
        page.goto(f"{self.url}/asset-groups")
        page.get_by_role("button", name="Materialize all").click()
        page.get_by_role("dialog").get_by_role("button", name="All", exact=True).click()
        before = len(self.instance.get_backfills())
        page.get_by_role("button", name="Launch backfill").click()
        launched = eventually(lambda: self.instance.get_backfills()[: -before or None], "the backfill")
        page.goto("about:blank")  # or the live lineage view would take a core from the runs
        return launched[0].backfill_id

    def outcome(self, backfill):
        return eventually(
            lambda: (status := self.instance.get_backfill(backfill).status.value) != "REQUESTED" and status, "its end"
        )


@pytest.fixture(scope="module")
def ui(badgelink, tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        ui = Ui(tmp_path_factory.mktemp("ui"), free.getsockname()[1])
    for edition in EDITIONS:
        write_export(ui.data, edition, visitors(5))
    (ui.data / "badgelink.toml").write_text('[schedule]\nsettle_seconds = 2\ncron = "0 0 29 2 *"')
    badgelink("run", cwd=ui.folder, installed=True)
    ui.start()
    try:
        with history(ui.warehouse) as ui.instance:
            yield ui
    finally:
        processes = ui.processes()
        ui.server.terminate()
        _, left = psutil.wait_procs(processes, timeout=90)
        for process in left:
            process.kill()
    assert not [process for process in left if process.is_running() and process.status() != "zombie"]


@pytest.fixture
def page(page):
    page.set_default_timeout(120_000)
    return page


def test_a_port_in_use_is_explained(badgelink, ui):
    done = badgelink("ui", "--port", ui.port, check=False, cwd=ui.folder)
    assert "Choose another with --port" in done.stderr


def test_the_lineage_leads_from_the_merges_back_to_the_candidates(ui, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{ui.url}/runs")
    page.get_by_text(ui.runs()[-1].run_id[:8]).first.wait_for()  # the one from `badgelink run`
    page.goto(f"{ui.url}/assets/badgelink/merges")
    for parent in ("career_scores", "career_weights", "career_candidates"):
        page.locator(f'a[href*="/assets/badgelink/{parent}"]').first.click()
        page.wait_for_url(f"**/assets/badgelink/{parent}*")
    page.get_by_text("Two stints that share a blocking key").first.wait_for()
    assert all(url.startswith((ui.url, "blob:", "data:")) for url in requests)


def test_a_backfill_of_two_shows_links_once(ui, page):
    backfill = ui.backfill(page)
    assert ui.outcome(backfill) == "COMPLETED_SUCCESS"
    by_run = [materialised(ui.instance, [run]) for run in ui.runs(backfill=backfill)]
    assert sum(("merges", None) in built for built in by_run) == 1
    assert {("report", None), *(("registrations", edition) for edition in EDITIONS)} <= set().union(*by_run)


def test_a_broken_export_is_shown_and_is_loaded_once_mended(ui, page):
    write_export(ui.data, "fair/2023", [BROKEN])
    [run] = eventually(lambda: [run for run in ui.runs(partition="fair/2023") if run.is_failure], "the failure")
    page.goto(f"{ui.url}/runs/{run.run_id}?logs=type%3ASTEP_FAILURE")
    page.get_by_text("a quotation mark opens a cell").first.wait_for()
    page.goto("about:blank")
    assert published(ui.warehouse) == dict.fromkeys(EDITIONS, 5)

    write_export(ui.data, "fair/2023", visitors(6))
    eventually(lambda: published(ui.warehouse)["fair/2023"] == 6, "the mended edition")
    assert ui.runs(partition="fair/2023")[0].is_success
    eventually(lambda: all(run.is_finished for run in ui.runs()), "the end of the refresh")


def test_after_a_kill_the_dead_run_fails_the_backfill_ends_and_nothing_is_missed(ui, page):
    with locked(ui.warehouse):  # which holds the backfill's first run at its start
        backfill = ui.backfill(page)
        [dead] = eventually(
            lambda: [run for run in ui.runs(backfill=backfill) if run.status.value == "STARTED"], "a run"
        )
        processes = ui.processes()
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(processes, timeout=10)
    write_export(ui.data, "expo/2025", visitors(2))  # every tick is missed while the UI is down
    ui.start()
    assert ui.instance.get_run_by_id(dead.run_id).is_failure
    assert ui.outcome(backfill) == "COMPLETED_FAILED"
    eventually(lambda: "expo/2025" in published(ui.warehouse), "the new edition")
    assert not re.search("DEBUG|INFO|heartbeat", ui.terminal.read_text())
