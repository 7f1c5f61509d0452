"""`badgelink match`: which rows of a list are people whom the warehouse knows."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a list with a row for each person")
    parser.add_argument("--to", type=Path, required=True, metavar="OUT", help="a .csv, .tsv, .xlsx or .parquet file")


def run(args: argparse.Namespace) -> None:
    from badgelink.app.lists.matching import open_warehouse
    from badgelink.app.lists.results import check_destination
    from badgelink.assets.text import printable

    check_destination(args.to, [args.file])
    matches = open_warehouse(args.warehouse).match(args.file)
    matches.write(args.to)
    print(matches.summary)
    print(printable(f"Wrote {args.to}"))
