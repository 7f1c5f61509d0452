"""`badgelink compare`: what changed from another warehouse to this one, and whether the change was good."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("other", type=Path, metavar="OTHER_WAREHOUSE", help="the warehouse from before the change")
    parser.add_argument("--labels", type=Path, metavar="FILE", help="record the labels in a filled-in sheet")
    parser.add_argument("--to", type=Path, metavar="FILE", help="a new sheet for the sample; default: compare.csv")
    parser.add_argument("--list", type=Path, metavar="FILE", help="write every crossed or labelled pair to a new sheet")
    parser.add_argument("--by", metavar="NAME", help="who labelled; default: your login")


def run(args: argparse.Namespace) -> None:
    from badgelink.app.audit.changes import SAMPLE_SIZE, crossed_pairs, list_changes
    from badgelink.app.audit.findings import compare_findings
    from badgelink.app.audit.sheet import new_sheet, read_labels, still_open, write_questions
    from badgelink.assets.reports.sheets import write_sheet
    from badgelink.assets.safeguards import read_safely
    from badgelink.assets.store.labels import all_questions
    from badgelink.assets.warehouse import Warehouse

    other, warehouse = Warehouse(args.other), Warehouse(args.warehouse)
    path, listing = new_sheet(args.to, "compare"), args.list and new_sheet(args.list, "changes")
    with other.read() as before, read_safely(warehouse) as after:
        lines = [f"From {other.folder} (before) to {warehouse.folder} (after), among the registrations in both."]
        if args.labels:
            lines.append(read_labels(warehouse, args.labels, args.by))
        crossed = crossed_pairs(before, after)
        earlier = crossed.sample(warehouse)
        sample = earlier or (crossed.draw(warehouse, SAMPLE_SIZE) if crossed.strata else None)
        questions = [*all_questions(other).values(), *all_questions(warehouse).values()]
        labelled = {question.question_id: question for question in questions if question.is_same is not None}
        changes = list_changes(before, after, crossed, list(labelled.values()))
        lines += compare_findings(changes, sample)
        if listing:
            write_sheet(changes, listing)
        if sample and sample.unlabelled:
            if earlier and not args.to:
                lines.append(still_open(sample.unlabelled))
            else:
                lines.append(write_questions(after, sample.unlabelled, path, "compare OTHER"))
    print("\n\n".join(lines))
