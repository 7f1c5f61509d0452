"""`badgelink ui`: Dagster's web interface and its daemon, for this machine only."""

import argparse
import socket
from pathlib import Path

from badgelink.assets.errors import BadgelinkError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="?", type=Path, default=Path("data"), metavar="DATA", help="default: ./data")
    parser.add_argument("--port", type=int, default=3000, help="default: 3000")


def run(args: argparse.Namespace) -> None:
    from badgelink.assets.warehouse import Warehouse
    from badgelink.orchestration.services import HOST, serve

    if not 0 < args.port < 65536:
        raise BadgelinkError(f"--port {args.port} is not a port. Give a number from 1 to 65535.")
    try:
        socket.create_server((HOST, args.port)).close()
    except OSError as error:
        raise BadgelinkError(
            f"Port {args.port} cannot be used ({error.strerror}). Choose another with --port."
        ) from None
    print(f"Starting Dagster at http://{HOST}:{args.port}. Press Ctrl-C to stop it.", flush=True)
    serve(args.data.resolve(), Warehouse(args.warehouse.resolve()), args.port)
