"""`badgelink decide`: decisions without the review page, singly or by sheet."""

import argparse
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from badgelink.app.actions import action_adder

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from badgelink.app.decisions.recording import Outcome
    from badgelink.assets.warehouse import Warehouse

_APPLY = "The next `badgelink run` applies"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = action_adder(parser)
    any_id = "a person id, or a registration's or scan's id"
    action("same", "two IDs are one person").add_argument("ids", nargs=2, metavar="ID", help=any_id)
    action("different", "two IDs are two people").add_argument("ids", nargs=2, metavar="ID", help=any_id)
    action("split", "take registrations out of their person").add_argument(
        "ids", nargs="+", metavar="ID", help="registrations of one person"
    )
    sheet = action("sheet", "write the open questions as a sheet to fill in", is_signed=False)
    sheet.add_argument("file", type=Path, metavar="FILE", help="a new .xlsx or .csv file")
    sheet.add_argument("--limit", type=_positive, metavar="N", help="only the first N pairs and the first N scans")
    action("read", "record the decisions in a filled-in sheet").add_argument("file", type=Path, metavar="FILE")
    listing = action("list", "show the decisions, and what has become of each", is_signed=False)
    listing.add_argument("--problems", action="store_true", help="only those contradicted, gone or in doubt")
    action("withdraw", "take decisions back").add_argument(
        "numbers", nargs="+", type=_positive, metavar="NUMBER", help="as `decide list` shows it"
    )


def run(args: argparse.Namespace) -> None:
    from badgelink.assets.safeguards import read_safely
    from badgelink.assets.warehouse import Warehouse

    warehouse = Warehouse(args.warehouse)
    with read_safely(warehouse) as db:
        match args.action:
            case "sheet":
                _write_sheet(args, warehouse, db)
            case "read":
                _read_sheet(args, warehouse, db)
            case "list":
                _list(args, warehouse, db)
            case "withdraw":
                _withdraw(args, warehouse)
            case _:
                _decide(args, warehouse, db)


def _decide(args: argparse.Namespace, warehouse: "Warehouse", db: "DuckDBPyConnection") -> None:
    from badgelink.app.decisions.from_ids import claim_between, split_by_ids
    from badgelink.app.decisions.recording import record
    from badgelink.assets.store.authors import author
    from badgelink.assets.store.database import open_store

    is_split = args.action == "split"
    with open_store(warehouse) as store:
        claim = split_by_ids(db, args.ids) if is_split else claim_between(store, db, args.action == "same", *args.ids)
    [outcome] = record(warehouse, db, [(claim, author(args.by))], "command")
    number = outcome.decision.decision_id
    if not outcome.is_new:
        print(f"Decision {number} says so already.")
    else:
        print(f"Recorded as decision {number}." + ("" if outcome.contradicts else f" {_APPLY} it."))
    _warn(outcome, "It")


def _write_sheet(args: argparse.Namespace, warehouse: "Warehouse", db: "DuckDBPyConnection") -> None:
    from badgelink.app.decisions.sheet_out import write_questions
    from badgelink.assets.text import counted

    if rows := write_questions(warehouse, db, args.file, args.limit):
        print(f"Wrote {counted(rows, 'question')} to {args.file}.")
        print("Put same or different in the column `decision`, then give the file to `badgelink decide read`.")
    else:
        print("No question is open, so no sheet was written.")


def _read_sheet(args: argparse.Namespace, warehouse: "Warehouse", db: "DuckDBPyConnection") -> None:
    from badgelink.app.decisions.recording import record
    from badgelink.app.decisions.sheet_in import read_answers
    from badgelink.assets.store.authors import author
    from badgelink.assets.text import counted

    answers = read_answers(warehouse, db, args.file, author(args.by))
    rows = {answer.row: (answer.claim, answer.decided_by) for answer in answers if answer.claim}
    outcomes = record(warehouse, db, list(rows.values()), "sheet")
    new = sum(outcome.is_new for outcome in outcomes)
    known = f"; {len(answers) - new:,} already known" if len(answers) > new else ""
    print(f"Recorded {counted(new, 'decision')}{known}." + (f" {_APPLY} what is new." if new else ""))
    for row, outcome in zip(rows, outcomes, strict=True):
        _warn(outcome, f"Row {row} (decision {outcome.decision.decision_id})")


def _list(args: argparse.Namespace, warehouse: "Warehouse", db: "DuckDBPyConnection") -> None:
    from badgelink.app.decisions.status import short_ids, short_time, statuses
    from badgelink.assets.store.database import open_store
    from badgelink.assets.store.decisions import all_decisions
    from badgelink.assets.text import aligned

    with open_store(warehouse) as store:
        decisions = all_decisions(store)
    shown = [each for each in statuses(warehouse, db, decisions) if each.needs_attention or not args.problems]
    if not shown:
        print("No decision needs attention." if args.problems else "No decision has been made.")
        return
    rows = [
        (
            each.decision.decision_id,
            each.decision.claim.verdict,
            short_ids(each.left_ids),
            short_ids(each.right_ids),
            each.decision.decided_by,
            short_time(each.decision.decided_at),
            f"{each.state} {each.note}",
        )
        for each in shown
    ]
    print(aligned([("number", "decision", "left", "right", "who", "when", "state"), *rows], ">", indent=""))
    print("\n" + ", ".join(f"{count:,} {state}" for state, count in Counter(each.state for each in shown).items()))


def _withdraw(args: argparse.Namespace, warehouse: "Warehouse") -> None:
    from badgelink.assets.store.authors import author
    from badgelink.assets.store.decisions import withdraw_decisions
    from badgelink.assets.text import counted

    withdraw_decisions(warehouse, args.numbers, author(args.by))
    print(f"Withdrew {counted(len(set(args.numbers)), 'decision')}. {_APPLY} the change.")


def _warn(outcome: "Outcome", subject: str) -> None:
    from badgelink.app.decisions.status import cited
    from badgelink.assets.text import printable

    if outcome.contradicts:
        others = "".join(f"\n  {printable(cited(decision))}" for decision in outcome.contradicts)
        remedy = "All are kept. Take back the wrong one with `badgelink decide withdraw NUMBER`."
        if all(each.claim.kind == "scan" and each.claim.is_same for each in (outcome.decision, *outcome.contradicts)):
            remedy += " If the scan's two owners are one person, say so with `badgelink decide same`."
        print(f"{subject} contradicts:{others}\n{remedy}", file=sys.stderr)


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**9:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)
