"""The actions of a command that records what the organiser says, such as `decide same` and `correct join`."""

import argparse
from collections.abc import Callable
from pathlib import Path


def action_adder(parser: argparse.ArgumentParser) -> Callable[..., argparse.ArgumentParser]:
    """A function that adds an action to the command. A signed one takes --by."""
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, purpose: str, *, is_signed: bool = True) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=purpose, description=purpose)
        added.add_argument("--warehouse", type=Path, default=argparse.SUPPRESS, metavar="DIR")
        if is_signed:
            added.add_argument("--by", metavar="NAME", help="who decides; default: your login")
        return added

    return action
