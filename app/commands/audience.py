"""`badgelink audience`: who came and who came back, as a page and a workbook."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("show", metavar="SHOW", nargs="?", help="the show's folder name; default: all of them")
    parser.add_argument("edition", metavar="EDITION", nargs="?", help="the edition's folder name; default: the latest")
    parser.add_argument("--to", type=Path, required=True, metavar="DIR", help="write the page and the workbook here")


def run(args: argparse.Namespace) -> None:
    from badgelink.app.audience.page import write_audience_page
    from badgelink.app.audience.profiles import discreet_profiles
    from badgelink.app.audience.tables import QUERIES, cover
    from badgelink.app.audience.telling import audience_text
    from badgelink.app.audience.workbook import write_audience_workbook
    from badgelink.assets.errors import BadgelinkError
    from badgelink.assets.reports.exhibitors import pick
    from badgelink.assets.safeguards import read_safely, refuse_data_folder
    from badgelink.assets.text import listed, printable
    from badgelink.assets.warehouse import Warehouse

    with read_safely(Warehouse(args.warehouse)) as db:
        refuse_data_folder(db, args.to)
        known = db.execute('select "show", edition from editions order by "show", position').fetchall()
        if not known:
            raise BadgelinkError("The warehouse has no edition of a show, and contacts are no audience.")
        show = None if args.show is None else pick("show", args.show, list(dict(known)))
        of_show = [edition for name, edition in known if name == show]
        edition = None if args.edition is None else pick(f"edition of {printable(show)}", args.edition, of_show)
        cover(db, show, edition)
        tables = {name: db.sql(query).to_arrow_table() for name, query in QUERIES.items()}
        tables["profiles"] = discreet_profiles(tables["profiles"])
        stem = "-".join(filter(None, ["audience", show, edition]))
        page, workbook = args.to / f"{stem}.html", args.to / f"{stem}.xlsx"
        write_audience_page(db, tables, page, show, edition)
    written = [page, workbook, *write_audience_workbook(tables, workbook)]
    print(audience_text(tables))
    print(printable(f"Wrote {listed([str(path) for path in written])}"))
