"""Run the chosen benchmarks and print their figures as Markdown tables."""

import argparse
import os
import platform
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from benchmarks import commands, servers, versus
from benchmarks.hostile import hostile
from benchmarks.intervals import intervals
from benchmarks.subjects import Bench, Subject, Table

PARTS: dict[str, Callable[[Subject], Table]] = {
    "alone": versus.alone,
    "versus": versus.versus,
    "calibration": versus.calibration,
    "intervals": intervals,
    "commands": commands.commands,
    "refresh": commands.refresh,
    "dagster": servers.dagster,
    "review": servers.review,
}
USUAL_PARTS = ["versus", "calibration", "intervals", "commands", "refresh", "dagster", "review", "hostile"]
USUAL_ROWS = [60_000, 1_000_000]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    add = parser.add_argument
    add(
        "--parts",
        nargs="+",
        choices=[*PARTS, "hostile"],
        default=USUAL_PARTS,
        help="`alone` is `versus` without Splink",
    )
    add(
        "--rows", nargs="+", type=int, metavar="N", help=f"sizes to simulate; default: {USUAL_ROWS}, unless --portfolio"
    )
    add("--mix", default="english", help="as for `badgelink sample`")
    add("--portfolio", nargs="+", type=Path, default=[], metavar="DIR", help="folders that hold data/ and truth/")
    add("--merge-at", type=float, metavar="P", help="badgelink's cut-off, in place of its default")
    add("--sharing", type=int, default=50_000, metavar="N", help="rows that share one value in `hostile`")
    add("--repeat", type=int, default=3, metavar="N", help="timings of which the median is shown; default: 3")
    add("--splink", type=Path, default=Path("build/splink/bin/python"), metavar="PYTHON", help="one that has Splink")
    args = parser.parse_args()
    if args.repeat < 1:
        parser.error("--repeat must be 1 or more")
    for folder in args.portfolio:
        if not (folder / "data").is_dir() or not (folder / "truth" / "registrations.csv").is_file():
            parser.error(f"{folder} needs data/ and truth/registrations.csv, as `badgelink sample` writes them")
    return args


def subjects(bench: Bench, args: argparse.Namespace) -> Iterator[Subject]:
    for rows in args.rows or ([] if args.portfolio else USUAL_ROWS):
        yield bench.simulated(rows, args.mix)
    for folder in args.portfolio:
        yield Subject(bench, folder.resolve().name, folder.resolve())


def show(title: str, table: Table) -> None:
    headings, *rows = table
    lines = (headings, ["---", *["---:"] * (len(headings) - 1)], *rows)
    print(f"\n## {title}\n\n" + "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines), flush=True)


def main() -> None:
    args = parse()
    machine = f"{platform.machine()}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 1e9:.0f} GB"
    print(f"{machine}, Python {platform.python_version()}. Times are medians of {args.repeat}, of the whole process.")
    with tempfile.TemporaryDirectory(prefix="badgelink-bench-") as scratch:
        bench = Bench(Path(scratch), args.repeat, args.splink, args.merge_at)
        # The first run after installing compiles Python and parses the dbt project. Splink's sweep warms it up alike.
        bench.run(bench.simulated(1000, args.mix).data, bench.folder())
        parts = [part for part in args.parts if part in PARTS]
        for subject in subjects(bench, args) if parts else ():
            for part in parts:
                show(f"{subject.name}: {part}", PARTS[part](subject))
        if "hostile" in args.parts:
            title = f"{args.sharing:,} of {2 * args.sharing:,} simulated registrations share one value"
            show(title, hostile(bench, args.sharing, args.mix))


if __name__ == "__main__":
    main()
