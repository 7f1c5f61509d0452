"""How long a user waits for each command, and for a run that has little or nothing to do."""

import csv
import shutil
import time
from pathlib import Path
from statistics import median

import badgelink
from benchmarks.processes import BADGELINK, Cost, measure, typical
from benchmarks.subjects import Subject, Table

MATCHED, DEDUPED, ERASED, RECORDS = 10_000, 5_000, 1_000, 20


def rows_of(costs: dict[str, Cost]) -> Table:
    return [(name, f"{cost.seconds:.2f}", f"{cost.gigabytes:.2f}") for name, cost in costs.items()]


def some_rows(subject: Subject, count: int) -> Path:
    """A file of the portfolio's registrations, drawn from all editions."""
    path = subject.bench.folder() / "list.csv"
    details = "first_name, last_name, email, phone, company, job_title, city, postcode, country"
    with subject.first_run[0].read() as db:
        db.sql(f"select {details} from registrations order by hash(registration_key) limit {count}").write_csv(
            str(path)
        )
    return path


def one_record(subject: Subject) -> float:
    """The median seconds that `match_one` takes on an open warehouse, which the first record makes load its people."""
    warehouse, times = badgelink.open_warehouse(subject.first_run[0].folder), []
    with some_rows(subject, RECORDS + 1).open(encoding="utf-8", newline="") as file:
        for record in csv.DictReader(file):
            started = time.perf_counter()
            warehouse.match_one(record)
            times.append(time.perf_counter() - started)
    return median(times[1:])


def command_lines(subject: Subject) -> dict[str, tuple[object, ...]]:
    """In an order in which each can follow the one before. Those that the portfolio gives no use for are left out."""
    warehouse = subject.first_run[0]
    with warehouse.read() as db:
        largest = "select person_id from registration_people group by all order by count(*) desc, person_id limit 2"
        people = [person for (person,) in db.execute(largest).fetchall()]
        scans = db.execute(
            'select "show", edition, exhibitor, scan_id, source_file from scans order by all limit 1'
        ).fetchall()
        others = db.sql(f"select person_id from people where person_id not in {people} order by all limit {ERASED}")
        many = [person for (person,) in others.fetchall()]
        pairs = db.execute("select left_person_id, right_person_id from review_queue order by all limit 1").fetchall()
    lines: dict[str, tuple[object, ...]] = {"explain, the largest person": ("explain", people[0])}
    for pair in pairs:
        lines["explain, a pair"] = ("explain", *pair)
    for *scan, scan_file in scans:
        lines["explain, a scan"] = ("explain", "/".join(scan))
        lines["leads, one exhibitor"] = ("leads", *scan[:3], "--to", "one")
        lines["leads, a file"] = ("leads", *scan[:2], "--file", subject.data.resolve() / scan_file, "--to", "file")
        lines["leads, an edition"] = ("leads", *scan[:2], "--to", "all")
    return lines | {
        f"match, up to {MATCHED:,} rows": ("match", some_rows(subject, MATCHED), "--to", "known.csv"),
        f"dedupe, up to {DEDUPED:,} rows": ("dedupe", some_rows(subject, DEDUPED), "--to", "clean.csv"),
        "audience": ("audience", "--to", "audience"),
        "disclose": ("disclose", people[0], "--to", "disclosure"),
        "correct": ("correct", "pin", people[0], "--title", "Buyer"),
        "audit": ("audit",),
        "compare": ("compare", warehouse.folder),
        "decide": ("decide", "different", *people),
        "export": ("export", "--to", "export", "--unchecked"),
        "erase, one person": ("erase", people[-1], "--yes"),
        f"erase, up to {ERASED:,} people": ("erase", *many, "--yes"),
    }


def commands(subject: Subject) -> Table:
    lines = command_lines(subject)
    costs: dict[str, list[Cost]] = {name: [] for name in ("--help", *lines)}
    for _ in range(subject.bench.repeat):
        folder = subject.warehouse_copy().folder.parent  # the default warehouse is the one in the current folder
        costs["--help"].append(measure(BADGELINK, "--help"))
        for name, words in lines.items():
            costs[name].append(measure(BADGELINK, *words, cwd=folder))
        shutil.rmtree(folder)
    rows = rows_of({name: typical(taken) for name, taken in costs.items()})
    return [("command", "seconds", "peak GB"), *rows, ("one record, from Python", f"{one_record(subject):.2f}", "")]


def refresh(subject: Subject) -> Table:
    """A full run, and then a run after each of these changes in turn."""
    bench, edition = subject.bench, max(subject.data.glob("*/*/registrations*")).parent.relative_to(subject.data)
    additions = {
        "full": None,
        "one edition changed": (edition / "registrations-late.csv", "Registration ID,Name\nlate-1,Late Arrival\n"),
        "one scan file changed": (edition / "scans/late.csv", "Scan ID,Name\nlate-1,Late Arrival\n"),
        "one segment changed": (Path("badgelink.toml"), '\n[segments.late]\nroles = ["press"]\n'),
        "nothing changed": None,
    }
    taken: dict[str, list[Cost]] = {name: [] for name in additions}
    for _ in range(bench.repeat):
        data, warehouse = subject.data_copy(), bench.folder()
        for name, addition in additions.items():
            if addition:
                _append(data / addition[0], addition[1])
            taken[name].append(bench.run(data, warehouse))
        for folder in data, warehouse:
            shutil.rmtree(folder)
    costs = {name: typical(each) for name, each in taken.items()}
    shares = [f"{cost.seconds / costs['full'].seconds:.0%}" for cost in costs.values()]
    rows = [(*row, share) for row, share in zip(rows_of(costs), shares, strict=True)]
    return [("run", "seconds", "peak GB", "of a full run"), *rows]


def _append(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)
