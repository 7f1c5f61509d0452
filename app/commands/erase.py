"""`badgelink erase`: remove people from the warehouse, and keep them out."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from badgelink.assets.errors import BadgelinkError

if TYPE_CHECKING:
    from badgelink.app.erasure.erasing import Erasure
    from badgelink.assets.warehouse import Warehouse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "who", nargs="*", metavar="WHO", help="an email address, or a person's, registration's or scan's id"
    )
    parser.add_argument("--file", type=Path, metavar="FILE", help="a list of them: a .txt file or a sheet")
    parser.add_argument(
        "--admit", nargs="+", metavar="FILE:LINE", help="instead, let in a new registration of somebody who was erased"
    )
    parser.add_argument(
        "--retention", action="store_true", help="instead, confirm the settings' retention period, for runs to apply"
    )
    asking = parser.add_mutually_exclusive_group()
    asking.add_argument("--dry-run", action="store_true", help="show what would be removed, and remove nothing")
    asking.add_argument("--yes", action="store_true", help="do not ask first")


def run(args: argparse.Namespace) -> None:
    from badgelink.app.erasure.requests import read_requests
    from badgelink.assets.warehouse import Warehouse

    warehouse = Warehouse(args.warehouse)
    if args.retention:
        _confirm_retention(args, warehouse)
        return
    if args.admit:
        _admit(args, warehouse)
        return
    if not (wanted := [*args.who, *(read_requests(args.file) if args.file else ())]):
        raise BadgelinkError("Nobody was named. Give an email address or an id, or a list of them with --file.")
    if problems := _erase(args, warehouse, wanted).request.problems:
        raise BadgelinkError("\n".join(["These were left undone." if wanted[1:] else "Nothing was erased.", *problems]))


def _erase(args: argparse.Namespace, warehouse: "Warehouse", wanted: list[str]) -> "Erasure":
    from badgelink.app.erasure.erasing import plan_erasure, record
    from badgelink.app.erasure.telling import aftermath, preview
    from badgelink.assets.publishing import locked
    from badgelink.assets.safeguards import read_safely, safeguard

    def show(erasure: "Erasure") -> bool:
        if text := preview(erasure):
            print(text, flush=True)
        return bool(erasure.lines or erasure.request.absent_addresses)

    # Asked before the lock is taken, so that an open question holds up no scheduled run.
    shown = None
    with read_safely(warehouse) as db:
        if args.dry_run or (sys.stdin.isatty() and not args.yes):
            shown = plan_erasure(warehouse, db, wanted)
    if shown:
        if not show(shown) or args.dry_run:
            return shown
        if not _agrees():
            raise BadgelinkError("Nothing was erased.")
    with locked(warehouse):
        safeguard(warehouse)
        with warehouse.read() as db:
            erasure = plan_erasure(warehouse, db, wanted)
            if shown and erasure != shown:
                raise BadgelinkError("Another command has changed this meanwhile, so nothing was erased. Try again.")
            if not shown and not show(erasure):
                return erasure
            record(erasure, db, warehouse)
        safeguard(warehouse)
    print(aftermath(erasure))
    return erasure


def _agrees() -> bool:
    print("\nThis cannot be undone. Erase? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _confirm_retention(args: argparse.Namespace, warehouse: "Warehouse") -> None:
    from badgelink.app.erasure.confirming import due_under_settings, preview_removal
    from badgelink.assets.safeguards import read_safely
    from badgelink.assets.store.authors import author
    from badgelink.assets.store.retention.period import confirm_period

    if args.who or args.file or args.admit:
        raise BadgelinkError("--retention is a request of its own. Give it without anybody to erase or admit.")
    with read_safely(warehouse) as db:
        due = due_under_settings(warehouse, db)
    print(preview_removal(due))
    if args.dry_run:
        return
    if sys.stdin.isatty() and not args.yes and not _agrees():
        raise BadgelinkError("The period is not confirmed.")
    confirm_period(warehouse, due.period, author())
    print("Confirmed. The next `badgelink run`, or the next refresh on the schedule, applies it.")


def _admit(args: argparse.Namespace, warehouse: "Warehouse") -> None:
    from badgelink.app.erasure.admitting import admit
    from badgelink.assets.safeguards import read_safely
    from badgelink.assets.text import counted

    if args.who or args.file or args.dry_run:
        raise BadgelinkError("--admit is a request of its own. Give it without anybody to erase, or --dry-run.")
    with read_safely(warehouse) as db:
        admit(warehouse, db, args.admit)
    print(f"Admitted {counted(len(args.admit), 'registration')}. The next `badgelink run` loads what was admitted.")
