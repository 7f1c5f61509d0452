"""Dagster's web server and its daemon, which start together and stop together."""

import multiprocessing
import os
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.warehouse import Warehouse

HOST = "127.0.0.1"
_DEFINITIONS = ["--module-name", "badgelink.orchestration.definitions"]
# The daemon replaces its code server every minute, and the old one warns of that.
_QUIET = ["--log-level", "warning", "--code-server-log-level", "error"]
_LOOK_SECONDS = 0.2


def serve(data: Path, warehouse: Warehouse, port: int) -> None:
    """Run both until this process is stopped, in whatever way."""
    home = _prepare(data, warehouse)
    environment = {
        **os.environ,
        "DAGSTER_HOME": str(home),
        "BADGELINK_DATA": str(data),
        "BADGELINK_WAREHOUSE": str(warehouse.folder),
        "PYTHONWARNINGS": "ignore",  # Dagster's advice to its programmers is no use to an organiser
    }
    # A process that is killed cannot stop its children, so they belong to a keeper that outlives it.
    keeper = multiprocessing.get_context("spawn").Process(target=_keep, args=(home, port, environment))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    keeper.start()
    try:
        keeper.join()
    finally:
        keeper.terminate()
        keeper.join()
    raise BadgelinkError("Dagster has stopped. Its messages above say why.")


def _prepare(data: Path, warehouse: Warehouse) -> Path:
    """Get Dagster's storage ready, and give its folder. A mistake in the settings is plainer here than in its log."""
    import dagster as dg

    from badgelink.assets.settings import load_settings
    from badgelink.assets.working.opening import open_work
    from badgelink.orchestration.definitions import definitions_for
    from badgelink.orchestration.instance import dagster_home, fail_dead_runs
    from badgelink.orchestration.partitions import sync_partitions

    definitions_for(data, warehouse)
    with open_work(data, warehouse, load_settings(data)) as work:
        home = dagster_home(warehouse)
        with dg.DagsterInstance.from_config(str(home)) as instance:
            fail_dead_runs(instance, tags={})
            sync_partitions(instance, work.known_editions)
    return home


def _keep(home: Path, port: int, environment: Mapping[str, str]) -> None:
    for name in (signal.SIGINT, signal.SIGTERM):  # a shell starts background jobs deaf to Ctrl-C
        signal.signal(name, lambda *_: sys.exit())
    scripts, parent = Path(sysconfig.get_path("scripts")), multiprocessing.parent_process()
    commands: list[list[str | Path]] = [
        [scripts / "dagster-webserver", "--host", HOST, "--port", str(port), "--dagster-log-level", "warning"],
        [scripts / "dagster-daemon", "run"],
    ]
    # In the user's own folder, Dagster would take settings and modules from it.
    services = [subprocess.Popen([*command, *_DEFINITIONS, *_QUIET], cwd=home, env=environment) for command in commands]
    try:
        while parent and parent.is_alive() and all(service.poll() is None for service in services):
            parent.join(_LOOK_SECONDS)
    finally:
        for name in (signal.SIGINT, signal.SIGTERM):
            signal.signal(name, signal.SIG_IGN)
        for service in services:
            service.terminate()
        for service in services:
            service.wait()
