"""The `badgelink` command. Only the chosen command's module is imported, so that the rest cost no time."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from badgelink.assets.errors import BadgelinkError, is_interruption
from badgelink.assets.files import noting_drafts

COMMANDS = {
    "dedupe": "find the people in any list, with no folders and no warehouse",
    "run": "link a portfolio: one record per person, with merges, a review queue and a report",
    "match": "say which rows of any list are people whom the warehouse knows",
    "sample": "write a simulated portfolio and its truth",
    "explain": "show the bits of evidence behind a person, a pair or a scan",
    "leads": "answer an exhibitor: who was scanned, and how many were senior buyers",
    "audience": "write who came, who came back and from which companies, as a page and a workbook",
    "review": "open the review page",
    "decide": "record that two people are the same, or different",
    "correct": "join or part companies, or pin a person's email, employer or title",
    "audit": "draw pairs to label, and measure the model against the labels",
    "compare": "show what changed between two warehouses",
    "export": "write people, merges and the changes for a CRM",
    "disclose": "write all that is held on one person",
    "erase": "remove people from the warehouse, and keep them out",
    "ui": "start the Dagster UI, with its schedule and sensor",
}
_MISSING_FROM_DATABASE = ("BinderException", "CatalogException")  # DuckDB's, by name so that it need not be loaded


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="badgelink", description="One record per person from trade-show registrations and badge scans."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if list(words[:1]) == [name]:
            module = import_module(f"badgelink.app.commands.{name}")
            module.add_arguments(command)
            if name == "dedupe":
                command.set_defaults(warehouse=None)
            else:
                command.add_argument(
                    "--warehouse", type=Path, default=Path("warehouse"), metavar="DIR", help="default: ./warehouse"
                )
            command.set_defaults(run=module.run)
    return parser.parse_args(words)


def _in_plain_words(error: Exception) -> str:
    if isinstance(error, FileExistsError) and error.filename and Path(error.filename).is_file():
        return f"{error.filename} is a file already. Give another name."
    return f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else str(error)


def main(words: Sequence[str] | None = None) -> int:
    args = parse(sys.argv[1:] if words is None else words)
    try:
        with noting_drafts(args.warehouse):
            args.run(args)
    except (BadgelinkError, OSError) as error:
        print(f"badgelink: {_in_plain_words(error)}", file=sys.stderr)
        return 1
    except (KeyboardInterrupt, RuntimeError) as error:
        if not is_interruption(error):
            raise
        return 130
    except Exception as error:
        if args.command == "run" or type(error).__name__ not in _MISSING_FROM_DATABASE:
            raise
        problem = f"The warehouse lacks something that this release reads ({str(error).splitlines()[0]})"
        print(f"badgelink: {problem}. Bring it up to date with `badgelink run`.", file=sys.stderr)
        return 1
    return 0
