"""`badgelink correct`: join or part companies, and pin a person's email, employer or title."""

import argparse
from typing import TYPE_CHECKING

from badgelink.app.actions import action_adder
from badgelink.assets.errors import BadgelinkError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from badgelink.assets.store.corrections import Change
    from badgelink.assets.warehouse import Warehouse

_APPLY = "The next `badgelink run` applies the change."
_COMPANY = "a company's id, or one of its spellings or domains"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = action_adder(parser)
    find = action("find", "show companies, with their ids, spellings and domains", is_signed=False)
    find.add_argument("text", metavar="TEXT", help="part of a name or a domain, or an id")
    action("join", "these companies are one").add_argument("companies", nargs="+", metavar="COMPANY", help=_COMPANY)
    part = action("part", "these spellings or domains are a company of their own")
    part.add_argument("texts", nargs="+", metavar="TEXT", help="spellings or domains of one company")
    part.add_argument("--from", dest="company", metavar="COMPANY", help="needed if several companies have the first")
    pin = action("pin", "set a person's details, whatever their registrations say")
    pin.add_argument("who", metavar="WHO", help="a person id, an email address or a registration's id")
    pin.add_argument("--email", metavar="ADDRESS")
    pin.add_argument("--employer", metavar="COMPANY", help=f"{_COMPANY}, or a new name")
    pin.add_argument("--title", metavar="TITLE")
    action("list", "show the corrections, and what has become of each", is_signed=False)
    action("withdraw", "take corrections back").add_argument(
        "numbers", nargs="+", type=int, metavar="NUMBER", help="as `correct list` shows it"
    )


def run(args: argparse.Namespace) -> None:
    from badgelink.assets.safeguards import read_safely
    from badgelink.assets.store.authors import author
    from badgelink.assets.store.corrections import record_corrections, withdraw_corrections
    from badgelink.assets.text import counted, listed
    from badgelink.assets.warehouse import Warehouse

    warehouse = Warehouse(args.warehouse)
    with read_safely(warehouse) as db:
        match args.action:
            case "find":
                _find(db, args.text)
            case "list":
                _list(warehouse, db)
            case "withdraw":
                withdraw_corrections(warehouse, args.numbers, author(args.by))
                print(f"Withdrew {counted(len(set(args.numbers)), 'correction')}. {_APPLY}")
            case _:
                numbers = record_corrections(warehouse, _changes(args, warehouse, db), author(args.by))
                print(f"Recorded as correction{'s' * (len(numbers) > 1)} {listed([*map(str, numbers)])}. {_APPLY}")


def _changes(args: argparse.Namespace, warehouse: "Warehouse", db: "DuckDBPyConnection") -> list["Change"]:
    from badgelink.app.corrections.changes import FIELDS, joining, parting, pinning
    from badgelink.app.corrections.companies import require_company
    from badgelink.assets.reports.lookup import Scan, resolve

    if args.action == "join":
        return [joining(db, [require_company(db, text) for text in args.companies])]
    if args.action == "part":
        return [parting(db, require_company(db, args.company or args.texts[0]), args.texts)]
    values = {field: value for field in FIELDS if (value := getattr(args, field)) is not None}
    if not values:
        raise BadgelinkError("Give --email, --employer or --title.")
    if isinstance(found := resolve(db, args.who), Scan):
        raise BadgelinkError("That is a scan. Only somebody who has registered has details to pin.")
    return [pinning(warehouse, db, found.person_id, field, value) for field, value in values.items()]


def _find(db: "DuckDBPyConnection", text: str) -> None:
    from badgelink.app.corrections.companies import MOST_FOUND, search
    from badgelink.assets.text import counted, printable

    found = search(db, text)
    for company in found:
        print(f"{company.company_id}  {printable(company.name)}, {counted(company.people, 'person', 'people')}")
        print("".join(f"  {printable(' | '.join(each))}\n" for each in (company.spellings, company.domains) if each))
    if len(found) in (0, MOST_FOUND):
        print(f"Those are the first {MOST_FOUND}." if found else "No company has that in a name or a domain.")


def _list(warehouse: "Warehouse", db: "DuckDBPyConnection") -> None:
    from badgelink.app.corrections.status import statuses
    from badgelink.app.decisions.status import short_time
    from badgelink.assets.text import aligned

    rows = [
        (
            each.correction.correction_id,
            each.state,
            each.correction.made_by,
            short_time(each.correction.made_at),
            each.says,
        )
        for each in statuses(warehouse, db)
    ]
    heading = ("number", "state", "who", "when", "correction")
    print(aligned([heading, *rows], ">", indent="") if rows else "No correction has been made.")
