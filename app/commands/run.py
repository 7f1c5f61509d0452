"""`badgelink run`: bring the warehouse up to date with the data folder."""

import argparse
import gc
from pathlib import Path
from typing import TYPE_CHECKING

from badgelink.assets.errors import BadgelinkError

if TYPE_CHECKING:
    from badgelink.assets.working.work import Work


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="?", type=Path, default=Path("data"), metavar="DATA", help="default: ./data")
    parser.add_argument("--merge-at", type=float, metavar="P", help="merge pairs from this probability, for this run")
    parser.add_argument(
        "--only",
        action="append",
        metavar="SHOW[/EDITION]",
        help="load or refresh just this show or edition, and leave the others as they are; may be repeated",
    )
    parser.add_argument("--rebuild", action="store_true", help="read and build everything again, changed or not")
    parser.add_argument(
        "--accept-loss", action="store_true", help="confirm that editions which vanished or shrank are meant to"
    )


def run(args: argparse.Namespace) -> None:
    from badgelink.assets.intake.editions import find_editions
    from badgelink.assets.intake.filing import filing_advice
    from badgelink.assets.settings import load_settings
    from badgelink.assets.warehouse import Warehouse
    from badgelink.assets.working.inputs import everything_version
    from badgelink.assets.working.opening import open_work

    if not find_editions(args.data):
        raise BadgelinkError(filing_advice(args.data))
    settings, warehouse = load_settings(args.data).merging_at(args.merge_at), Warehouse(args.warehouse)
    with open_work(args.data, warehouse, settings, afresh=args.rebuild) as work:
        editions = _chosen(work.known_editions, args.only)
        work.accept_loss = args.accept_loss
        published, version = work.ledger.stamps.get("published"), everything_version(work, editions)
        # Dagster takes seconds to load, so a run that is sure to find nothing stale does without.
        refusals = [] if work.ledger.current_for == version else _refresh(work, editions)
        if not refusals:
            work.ledger.current_for = version
        summary = _summary(work) if work.ledger.stamps.get("published") != published else None
    if summary or not refusals:
        print(summary or f"Nothing has changed since the last run. Its report is {warehouse.report}")
    if refusals:
        raise BadgelinkError("\n".join(refusals))


def _refresh(work: "Work", editions: list[str]) -> list[str]:
    from badgelink.app.progress import showing_progress

    with showing_progress() as work.announce:
        # Loading Dagster makes a million objects that all stay alive, and searching them for garbage doubles its time.
        gc.disable()
        from badgelink.orchestration.in_process import refresh

        gc.freeze()
        gc.enable()
        return refresh(work, editions)


def _summary(work: "Work") -> str:
    from badgelink.assets.reports.summary import summarise, summary_text

    warehouse = work.warehouse
    with warehouse.read() as db:
        text = summary_text(summarise(db, warehouse))
    return f"\n{text}\n\nWarehouse: {warehouse.database}\nReport:    {warehouse.report}"


def _chosen(editions: list[str], names: list[str] | None) -> list[str]:
    chosen = set() if names else set(editions)
    for name in names or ():
        matches = {edition for edition in editions if f"{edition}/".startswith(f"{name.rstrip('/')}/")}
        if not matches:
            raise BadgelinkError(f"--only {name!r} is no show or edition. The editions are {', '.join(editions)}.")
        chosen |= matches
    return sorted(chosen)
