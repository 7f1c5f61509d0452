"""`badgelink export`: people, their registrations and the merges as files, and the changes for a CRM."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", type=Path, required=True, metavar="DIR", help="the folder to write to")
    parser.add_argument(
        "--format", type=str.lower, choices=("csv", "xlsx", "parquet"), default="csv", help="default: csv"
    )
    parser.add_argument("--feed", metavar="NAME", help="continue this feed of changes; default: the folder's own")
    parser.add_argument("--unchecked", action="store_true", help="write the changes file whatever the labels say")
    parser.add_argument("--from-scratch", action="store_true", help="list changes as if nothing had been exported yet")


def run(args: argparse.Namespace) -> None:
    from badgelink.app.export.exporting import export
    from badgelink.assets.text import aligned, counted
    from badgelink.assets.warehouse import Warehouse

    warehouse = Warehouse(args.warehouse)
    done = export(
        warehouse, args.to, args.format, args.feed, is_unchecked=args.unchecked, is_from_scratch=args.from_scratch
    )
    print("Wrote\n" + aligned([(path, counted(rows, "row")) for path, rows in done.rows.items()], "<>"))
    if done.withheld:
        print(f"The changes file for a CRM was not written. {done.withheld} To have it anyway, add --unchecked.")
        if any(path.stem == "contact_people" for path in done.rows):
            print("The same goes for the duplicates, new people and updates of each source of contacts.")
    else:
        print(f"Changes: {', '.join(f'{count:,} {kind}' for kind, count in done.changes.items()) or 'none'}.")
        print(f"They are counted {done.since}.")
