"""`badgelink sample`: a simulated portfolio to try the product on."""

import argparse
from pathlib import Path

from badgelink.assets.errors import BadgelinkError

MOST_ROWS = 20_000_000
MOST_EXHIBITORS = 1_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="gets data/, the input, and truth/, for scoring")
    parser.add_argument("--rows", type=int, default=20_000, metavar="N", help="registrations (default: 20000)")
    parser.add_argument("--seed", type=int, default=1, metavar="S", help="one seed, one portfolio (default: 1)")
    parser.add_argument(
        "--mix",
        choices=["english", "international"],
        default="english",
        help="mostly English-speaking visitors (default), or mostly others, with messier forms",
    )
    parser.add_argument("--exhibitors", type=int, default=4, metavar="N", help="scan files for each show (default: 4)")
    parser.add_argument("--gate-logs", action="store_true", help="record the last editions' check-ins in gate logs")


def run(args: argparse.Namespace) -> None:
    if not 1 <= args.rows <= MOST_ROWS:
        raise BadgelinkError(f"--rows must be from 1 to {MOST_ROWS}.")
    if not 0 <= args.exhibitors <= MOST_EXHIBITORS:
        raise BadgelinkError(f"--exhibitors must be from 0 to {MOST_EXHIBITORS}.")
    if args.seed < 0:
        raise BadgelinkError("--seed must be 0 or more.")

    from badgelink.app.simulator import simulate

    simulate(args.folder, args.rows, args.seed, args.mix, args.exhibitors, args.gate_logs)
    print(f"Wrote {args.rows:,} simulated registrations to {args.folder / 'data'}, and the truth beside them.")
    print(f"Link them with: badgelink run {args.folder / 'data'}")
