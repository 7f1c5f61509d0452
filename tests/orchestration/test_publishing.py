"""Whatever happens to a run, readers see the last good warehouse, and the next run recovers by itself."""

import resource
import signal
import subprocess
from functools import partial

import dagster as dg
import duckdb

from badgelink.assets.publishing import drafting
from tests.conftest import COMMAND
from tests.orchestration.helpers import query


def start(portfolio, warehouse):
    words = [COMMAND, "run", portfolio.data, "--warehouse", warehouse.folder, "--merge-at", "0.95"]
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a suite run in the background ignores it
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, preexec_fn=hear_ctrl_c)


def read_until(run, words):
    assert any(words in line for line in run.stdout), f"the run ended without saying {words!r}"


def test_a_killed_run_spoils_nothing_and_the_next_waits_its_turn(portfolio, warehouse_copy):
    before = warehouse_copy.database.read_bytes()
    with start(portfolio, warehouse_copy) as run:
        read_until(run, "Building people")
        run.kill()
    assert warehouse_copy.database.read_bytes() == before

    with drafting(warehouse_copy):
        run = start(portfolio, warehouse_copy)
        read_until(run, "Waiting for another badgelink command")
    with run:
        output = run.stdout.read()
    assert run.returncode == 0, output
    assert query(warehouse_copy, "select merge_at from run_info") == [(0.95,)]
    assert not list(warehouse_copy.folder.glob(".badgelink-draft*"))
    with dg.DagsterInstance.from_config(str(warehouse_copy.folder / "dagster")) as instance:
        assert [run.status.value for run in instance.get_runs()] == ["SUCCESS", "FAILURE", "SUCCESS"]


def test_ctrl_c_stops_a_run_quietly_and_leaves_no_draft(portfolio, warehouse_copy):
    with start(portfolio, warehouse_copy) as run:
        read_until(run, "Linking")
        run.send_signal(signal.SIGINT)
        assert "Traceback" not in run.stdout.read()
    assert run.returncode == 130
    assert query(warehouse_copy, "select merge_at from run_info") == [(0.85,)]
    assert not list(warehouse_copy.folder.glob(".badgelink-draft*"))


def test_a_disk_without_room_is_named_and_spoils_nothing(badgelink, portfolio, warehouse_copy):
    before = warehouse_copy.database.read_bytes()

    def limit_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, len(before) // 2))

    options = ["--rebuild", "--warehouse", warehouse_copy.folder]
    done = badgelink("run", portfolio.data, *options, check=False, preexec_fn=limit_room)
    assert done.returncode == 1 and "room" in done.stderr
    assert warehouse_copy.database.read_bytes() == before
    assert not list(warehouse_copy.folder.glob(".badgelink-draft*"))


def test_an_analyst_with_the_warehouse_open_for_writing_breaks_nothing(badgelink, portfolio, warehouse_copy):
    with duckdb.connect(warehouse_copy.database) as analyst:
        analyst.execute("create table notes as select 1")
        badgelink("run", portfolio.data, "--warehouse", warehouse_copy.folder, "--merge-at", "0.95", installed=True)
        assert analyst.sql("select merge_at from run_info").fetchall() == [(0.85,)]
    assert query(warehouse_copy, "select merge_at from run_info") == [(0.95,)]
    assert query(warehouse_copy, "from duckdb_tables() where table_name = 'notes'") == []


def test_a_lost_store_stops_a_run_even_while_an_analyst_holds_the_database(badgelink, portfolio, warehouse_copy):
    warehouse_copy.store.unlink()
    with duckdb.connect(warehouse_copy.database):
        done = badgelink("run", portfolio.data, "--warehouse", warehouse_copy.folder, installed=True, check=False)
    assert "decisions.sqlite is missing" in done.stderr
