"""`badgelink disclose`: all that is held on one person, as a page and as JSON."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("who", metavar="WHO", help="an email address, or a person's, registration's or scan's id")
    parser.add_argument("--to", type=Path, required=True, metavar="DIR", help="the folder to write to")


def run(args: argparse.Namespace) -> None:
    from badgelink.app.disclosure.gathering import gather
    from badgelink.app.disclosure.writing import write_disclosure
    from badgelink.assets.reports.lookup import resolve
    from badgelink.assets.safeguards import read_safely
    from badgelink.assets.text import aligned, percent, printable
    from badgelink.assets.warehouse import Warehouse

    warehouse = Warehouse(args.warehouse)
    with read_safely(warehouse) as db:
        disclosure = gather(warehouse, db, resolve(db, args.who))
    print(printable("Wrote " + " and ".join(map(str, write_disclosure(disclosure, args.to)))))
    if disclosure.facts["scans"]:
        print("Read the exhibitors' notes before you send them: they are free text, and may mention other people.")
    if disclosure.doubts:
        print("These may be theirs too, and are not in the files. Look at each with `badgelink explain`, and decide:")
        print(aligned([(percent(chance), name) for name, chance in disclosure.doubts], ">"))
