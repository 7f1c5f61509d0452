"""`badgelink ui`: Dagster's web interface and its daemon, for this machine only."""

import argparse
import os
import signal
import socket
import sys
from pathlib import Path

from badgelink.assets.errors import BadgelinkError

HOST = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="?", type=Path, default=Path("data"), metavar="DATA", help="default: ./data")
    parser.add_argument("--port", type=int, default=3000, help="default: 3000")


def run(args: argparse.Namespace) -> None:
    import dagster as dg

    from badgelink.assets.intake.editions import find_editions
    from badgelink.assets.warehouse import Warehouse
    from badgelink.orchestration import definitions
    from badgelink.orchestration.instance import dagster_home
    from badgelink.orchestration.jobs import sync_partitions

    data, warehouse = args.data.resolve(), Warehouse(args.warehouse.resolve())
    editions = [edition.key for edition in find_editions(data)]
    _require_free(args.port)
    print(f"Starting Dagster at http://{HOST}:{args.port}. Press Ctrl-C to stop it.", flush=True)
    definitions.definitions_for(data, warehouse)  # a mistake in the settings is plainer here than in Dagster's log
    home = dagster_home(warehouse)
    with dg.DagsterInstance.from_config(str(home)) as instance:
        sync_partitions(instance, editions)

    places = {"DAGSTER_HOME": str(home), "BADGELINK_DATA": str(data), "BADGELINK_WAREHOUSE": str(warehouse.folder)}
    options = [
        "--host",
        HOST,
        "--port",
        str(args.port),
        "--log-level",
        "warning",
        "--module-name",
        definitions.__name__,
    ]
    quiet = {"PYTHONWARNINGS": "ignore"}  # Dagster's advice to its programmers is no use to an organiser
    # A shell starts background jobs deaf to Ctrl-C, and Dagster would then ignore `kill` as well.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.chdir(home)  # Dagster would take settings and modules from the user's own folder
    # Dagster takes this process's place, so that it gets the signal to stop and ends its own children.
    os.execve(sys.executable, [sys.executable, "-m", "dagster", "dev", *options], os.environ | places | quiet)


def _require_free(port: int) -> None:
    if not 0 < port < 65536:
        raise BadgelinkError(f"--port {port} is not a port. Give a number from 1 to 65535.")
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise BadgelinkError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from None
