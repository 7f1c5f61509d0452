"""`badgelink leads`: one exhibitor's answer, or every exhibitor's."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("show", metavar="SHOW", help="the show's folder name")
    parser.add_argument("edition", metavar="EDITION", help="the edition's folder name")
    parser.add_argument(
        "exhibitor", metavar="EXHIBITOR", nargs="?", help="the exhibitor, or the scan file's name; default: all of them"
    )
    parser.add_argument("--file", type=Path, metavar="FILE", help="answer this scan file at once, without filing it")
    parser.add_argument("--to", type=Path, metavar="DIR", help="write a page and a workbook for each exhibitor here")


def run(args: argparse.Namespace) -> None:
    from badgelink.assets.errors import BadgelinkError
    from badgelink.assets.reports.exhibitors import find_exhibitors
    from badgelink.assets.reports.lead_files import write_answer
    from badgelink.assets.reports.lead_text import answer_text, overview_text
    from badgelink.assets.reports.leads import answer_exhibitor, segments_of_run
    from badgelink.assets.reports.scan_titles import read_scan_titles
    from badgelink.assets.safeguards import read_safely
    from badgelink.assets.store.handovers import record_handovers
    from badgelink.assets.text import counted, printable
    from badgelink.assets.warehouse import Warehouse

    warehouse = Warehouse(args.warehouse)
    with read_safely(warehouse) as db:
        if args.file:
            from badgelink.assets.reports.scan_files import match_file

            print(match_file(db, warehouse, args.show, args.edition, args.file), end="\n\n")
        exhibitors = find_exhibitors(db, args.show, args.edition, args.exhibitor)
        read_scan_titles(db)
        segments = segments_of_run(db)
        answers = [answer_exhibitor(db, exhibitor, segments) for exhibitor in exhibitors if exhibitor.scans]
    unanswered = [exhibitor.why_empty for exhibitor in exhibitors if not exhibitor.scans]
    if not answers:
        raise BadgelinkError("\n".join(unanswered))

    print(answer_text(answers[0]) if len(answers) == 1 else overview_text(answers))
    for reason in unanswered:
        print(reason)
    if args.to:
        given = [(key, answer.exhibitor) for answer in answers for key in answer.contactable_keys]
        record_handovers(warehouse, [(key, to.show, to.edition, to.name) for key, to in given])
        paths = [path for answer in answers for path in write_answer(answer, args.to)]
        written = " and ".join(map(str, paths)) if len(answers) == 1 else f"{counted(len(paths), 'file')} in {args.to}"
        print(printable(f"Wrote {written}"))
