"""`badgelink explain`: the bits behind a person, a pair or a scan."""

import argparse

_SUMS_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="an email address, or a person's, registration's or scan's id")
    parser.add_argument("other", metavar="ID", nargs="?", help="a second one, to explain the pair")
    parser.add_argument("--all", action="store_true", help=f"work through every merge, not the {_SUMS_SHOWN} weakest")


def run(args: argparse.Namespace) -> None:
    from badgelink.assets.reports.explanations import explain
    from badgelink.assets.reports.lookup import resolve
    from badgelink.assets.safeguards import read_safely
    from badgelink.assets.warehouse import Warehouse

    with read_safely(Warehouse(args.warehouse)) as db:
        found = [resolve(db, text) for text in (args.id, args.other) if text is not None]
        print(explain(db, found, None if args.all else _SUMS_SHOWN))
