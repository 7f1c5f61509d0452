"""`badgelink dedupe`: the people in any list."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a list, or several to link together")
    parser.add_argument("--to", type=Path, required=True, metavar="OUT", help="a .csv, .tsv, .xlsx or .parquet file")


def run(args: argparse.Namespace) -> None:
    from badgelink.app.lists.deduping import dedupe
    from badgelink.app.lists.results import check_destination
    from badgelink.assets.text import printable

    check_destination(args.to, args.files)
    result = dedupe(*args.files)
    result.write(args.to)
    print(result.summary)
    hint = "" if args.to.suffix.lower() == ".xlsx" else ". An .xlsx file would list the people and doubtful pairs too."
    print(printable(f"Wrote {args.to}{hint}"))
