"""`badgelink review`: the review page."""

import argparse
import os
import sys

DEFAULT_PORT = 8765


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=_port, default=DEFAULT_PORT, help=f"default: {DEFAULT_PORT}; 0 takes any free one"
    )
    parser.add_argument("--by", metavar="NAME", help="who decides, until a browser gives a name; default: your login")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> None:
    import threading
    import webbrowser

    from badgelink.app.review.desk import Desk
    from badgelink.app.review.server import HOST, listen, serve
    from badgelink.assets.store.authors import author
    from badgelink.assets.warehouse import Warehouse

    desk = Desk(Warehouse(args.warehouse))
    with listen(args.port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        print(f"The review page is at {address}\nEach decision is saved as it is made. Stop with Ctrl+C.", flush=True)
        if not args.no_browser and sys.stdout.isatty() and _has_desktop():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serve(desk, author(args.by), listener)


def _has_desktop() -> bool:
    """Without one, Linux would start a text browser in this terminal."""
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("give a number from 0 to 65535")
    return int(text)
