"""`badgelink audit`: draw pairs to label, read the labels back, and measure the model against them."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from badgelink.assets.errors import BadgelinkError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from badgelink.assets.warehouse import Warehouse

MOST_PAIRS = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "With no options: draws 200 pairs to audit.csv the first time, and reports on the labels after that."
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--labels", type=Path, metavar="FILE", help="record the labels in a filled-in sheet")
    action.add_argument(
        "--draw", type=int, metavar="N", help="draw N more pairs; a new sample if the result has changed"
    )
    action.add_argument("--discard", action="store_true", help="set all samples and labels aside")
    parser.add_argument(
        "--to", type=Path, metavar="FILE", help="write the pairs to label to this new .csv or .xlsx file"
    )
    parser.add_argument("--by", metavar="NAME", help="who labelled; default: your login")


def run(args: argparse.Namespace) -> None:
    from badgelink.app.audit.findings import audit_findings
    from badgelink.app.audit.sheet import read_labels
    from badgelink.assets.reports.latest_audit import show_latest_audit
    from badgelink.assets.safeguards import read_safely, safeguard
    from badgelink.assets.warehouse import Warehouse

    if args.draw is not None and not 1 <= args.draw <= MOST_PAIRS:
        raise BadgelinkError(f"--draw must be from 1 to {MOST_PAIRS}.")
    warehouse = Warehouse(args.warehouse)
    safeguard(warehouse)
    # Labels can block the run that would build the database, so they can be mended without one.
    told = [_discard(warehouse, args.by)] if args.discard else []
    told += [read_labels(warehouse, args.labels, args.by)] if args.labels else []
    if told and not warehouse.database.exists():
        print(*told)
        return
    with read_safely(warehouse) as db:
        if not args.discard:
            told += _ask(db, warehouse, args.draw, args.to)
            told = audit_findings(db, warehouse) + told
        show_latest_audit(warehouse, db)
        print("\n\n".join(told))


def _ask(db: "DuckDBPyConnection", warehouse: "Warehouse", draw: int | None, to: Path | None) -> list[str]:
    from badgelink.app.audit.drawing import audit_frame
    from badgelink.app.audit.sheet import new_sheet, still_open, write_questions
    from badgelink.assets.store.labels import SAMPLE_SIZE, samples

    path = new_sheet(to, "audit")
    sample = next(iter(samples(warehouse, "audit")), None)
    if draw or sample is None or not sample.labelled:
        frame = audit_frame(db)
        # A sample that nobody has begun is replaced when the result changes. One with labels stays until --draw.
        if draw or frame.sample(warehouse) is None:
            return [write_questions(db, frame.draw(warehouse, draw or SAMPLE_SIZE).unlabelled, path, "audit")]
    questions = sample.unlabelled if sample else []
    if to:
        return [write_questions(db, questions, path, "audit")]
    return [still_open(questions)] if questions else []


def _discard(warehouse: "Warehouse", reviewer: str | None) -> str:
    from badgelink.assets.store.labels import all_questions, discard_labels
    from badgelink.assets.text import counted

    if not all_questions(warehouse):
        return f"{warehouse.folder} has no sample to discard."
    labels = counted(discard_labels(warehouse, reviewer), "label")
    return f"Set {labels} aside. Precision is the model's own estimate until `badgelink audit` has new ones."
