"""Fixtures for every area: one simulated portfolio, linked once, and the real command and browser."""

import io
import os
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
from filelock import FileLock
from hypothesis import settings

from badgelink.app.cli import main
from badgelink.assets.warehouse import Warehouse

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

COMMAND = str(Path(sys.executable).with_name("badgelink"))


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that no worker is left with one of them at the end."""
    items.sort(key=lambda item: (item.path.name != "test_ui.py", item.path.parent.name != "orchestration"))


@dataclass(frozen=True)
class Portfolio:
    data: Path
    truth: Path


def run_badgelink(*args, check=True, installed=False, **options):
    """Run the command. It must succeed unless `check=False`, and may never show a traceback.

    `run` spends half its time on loading Dagster and writing its history. So unless `installed`, it runs in this
    process, with that history in memory.
    """
    if args[0] == "run" and not installed and options.keys() <= {"cwd"}:
        done = _run_in_process([*map(str, args)], options.get("cwd", "."))
    else:
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run([COMMAND, *map(str, args)], capture_output=True, text=True, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == 0 or not check, done.stderr
    return done


def _run_in_process(words, cwd):
    import dagster as dg

    _remember_injected_sql()
    with (
        chdir(cwd),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
        mock.patch.object(dg.DagsterInstance, "from_config", lambda home: dg.DagsterInstance.ephemeral(home)),
    ):
        return subprocess.CompletedProcess(words, main(words), out.getvalue(), err.getvalue())


@cache
def _remember_injected_sql():
    """dbt spends a second of each run on parsing the same SQL, to put the same ephemeral models into it."""
    from dbt import compilation

    inject, known = compilation.inject_ctes_into_sql, {}

    def remembering(sql, ctes):
        if (key := (sql, *(cte.sql for cte in ctes))) not in known:
            known[key] = inject(sql, ctes)
        return known[key]

    compilation.inject_ctes_into_sql = remembering


@pytest.fixture(scope="session")
def badgelink():
    return run_badgelink


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """`made_once(name, make)` gives a folder that `make` has filled, once for all parallel workers."""
    root = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        root = root.parent

    def folder(name, make):
        with FileLock(root / f"{name}.lock"):
            if not (root / f"{name}.done").exists():
                make(root / name)
                (root / f"{name}.done").touch()
        return root / name

    return folder


@pytest.fixture(scope="session")
def portfolio(made_once):
    """Simulated exports and their truth. Do not change them: take `data_copy`."""
    folder = made_once("portfolio", lambda to: run_badgelink("sample", to, "--rows", 3000, "--seed", 1))
    return Portfolio(folder / "data", folder / "truth")


@pytest.fixture(scope="session")
def built(made_once, portfolio):
    """The portfolio's warehouse. Do not change it: take `warehouse_copy`."""
    return Warehouse(
        made_once("built", lambda to: run_badgelink("run", portfolio.data, "--warehouse", to, installed=True))
    )


@pytest.fixture
def warehouse_copy(built, tmp_path):
    return Warehouse(shutil.copytree(built.folder, tmp_path / "warehouse"))


@pytest.fixture
def data_copy(portfolio, tmp_path):
    return shutil.copytree(portfolio.data, tmp_path / "data")


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        reason = "the browser tests need `chromium` on the PATH"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # other tests' runs may be taking every core
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        yield context.new_page()
