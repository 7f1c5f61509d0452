"""`badgelink erase`: remove a person from the warehouse, and keep them out."""

import argparse
import sys
from itertools import groupby
from typing import TYPE_CHECKING

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.text import aligned, counted, listed, printable

if TYPE_CHECKING:
    from badgelink.app.erasure.erasing import Erasure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="PERSON_ID", help="or the id of one of the person's registrations or scans")
    asking = parser.add_mutually_exclusive_group()
    asking.add_argument("--dry-run", action="store_true", help="show what would be removed, and remove nothing")
    asking.add_argument("--yes", action="store_true", help="do not ask first")


def run(args: argparse.Namespace) -> None:
    from badgelink.app.erasure.erasing import plan_erasure, record
    from badgelink.assets.publishing import locked
    from badgelink.assets.safeguards import read_safely, safeguard
    from badgelink.assets.store.erasures import erasure_times
    from badgelink.assets.warehouse import Warehouse

    warehouse = Warehouse(args.warehouse)
    with read_safely(warehouse) as db:
        try:
            shown = plan_erasure(db, args.id)
        except BadgelinkError:
            if not (when := erasure_times(warehouse).get(args.id.strip())):
                raise
            print(f"{args.id.strip()} was already erased, at {when}.")
            return
    print(_preview(shown))
    if args.dry_run:
        return
    # Asked before the lock is taken, so that an open question holds up no scheduled run.
    if sys.stdin.isatty() and not args.yes and not _agrees():
        raise BadgelinkError("Nothing was erased.")
    with locked(warehouse):
        safeguard(warehouse)
        with warehouse.read() as db:
            erasure = plan_erasure(db, args.id)
            if (erasure.person_ids, erasure.lines) != (shown.person_ids, shown.lines):
                raise BadgelinkError("A run has changed this person meanwhile, so nothing was erased. Try again.")
            record(erasure, db, warehouse)
        safeguard(warehouse)
    print(_aftermath(erasure))


def _agrees() -> bool:
    print("\nThis cannot be undone. Erase? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _preview(erasure: "Erasure") -> str:
    whose = f"person {erasure.person_ids[0]}" if erasure.person_ids else "a visitor who was only scanned"
    rows = [
        (line.kind, line.name, line.email, line.company, line.source_file, line.source_line) for line in erasure.lines
    ]
    parts = [f"To be removed, for {whose}:", aligned([("what", "name", "email", "company", "file", "line"), *rows])]
    if erasure.lookalikes:
        parts.append(
            f"These stay, but may be the same person: {listed(erasure.lookalikes)}. "
            "Look at them with `badgelink explain`, and erase any that are."
        )
    return "\n".join(parts)


def _aftermath(erasure: "Erasure") -> str:
    parts = [f"\nErased. badgelink never changes its input, so {counted(len(erasure.lines), 'line')} must be cleaned:"]
    for name, group in groupby(erasure.lines, lambda line: line.source_file):
        lines = [f"{line.source_line}{' (email only)' * (line.kind == 'email only')}" for line in group]
        parts.append(printable(f"  {name}: line{'s' * (len(lines) > 1)} {listed(lines)}"))
    parts += [printable(f"  {name}: has repeated rows, so search it for copies") for name in erasure.copies]
    parts.append("Clean earlier exports, lead reports and backups too. The next `badgelink export` tells your CRM.")
    return "\n".join(parts)
