"""How long a user waits for each command, and for a run that has little or nothing to do."""

import shutil

from benchmarks.processes import BADGELINK, Cost, measure, typical
from benchmarks.subjects import Subject, Table


def rows_of(costs: dict[str, Cost]) -> Table:
    return [(name, f"{cost.seconds:.2f}", f"{cost.gigabytes:.2f}") for name, cost in costs.items()]


def command_lines(subject: Subject) -> dict[str, tuple[object, ...]]:
    """In an order in which each can follow the one before. Those that the portfolio gives no use for are left out."""
    warehouse = subject.first_run[0]
    with warehouse.read() as db:
        largest = "select person_id from registration_people group by all order by count(*) desc, person_id limit 2"
        people = [person for (person,) in db.execute(largest).fetchall()]
        scans = db.execute(
            'select "show", edition, exhibitor, scan_id from scan_matches order by all limit 1'
        ).fetchall()
        pairs = db.execute("select left_person_id, right_person_id from review_queue order by all limit 1").fetchall()
    lines: dict[str, tuple[object, ...]] = {"explain, the largest person": ("explain", people[0])}
    for pair in pairs:
        lines["explain, a pair"] = ("explain", *pair)
    for scan in scans:
        lines["explain, a scan"] = ("explain", "/".join(scan))
        lines["leads, one exhibitor"] = ("leads", *scan[:3], "--to", "one")
        lines["leads, an edition"] = ("leads", *scan[:2], "--to", "all")
    return lines | {
        "audit": ("audit",),
        "compare": ("compare", warehouse.folder),
        "decide": ("decide", "different", *people),
        "export": ("export", "--to", "export", "--unchecked"),
        "erase": ("erase", people[-1], "--yes"),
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
    return [("command", "seconds", "peak GB"), *rows_of({name: typical(taken) for name, taken in costs.items()})]


def refresh(subject: Subject) -> Table:
    bench, data = subject.bench, subject.data_copy()
    late_file = max(data.glob("*/*/registrations*")).with_name("registrations-late.csv")
    full, refreshed, idle = [], [], []
    for _ in range(bench.repeat):
        warehouse = bench.folder()
        full.append(bench.run(data, warehouse))
        late_file.write_text("Registration ID,First Name,Last Name\nlate-1,Late,Arrival\n", encoding="utf-8")
        refreshed.append(bench.run(data, warehouse))
        idle.append(bench.run(data, warehouse))
        late_file.unlink()
        shutil.rmtree(warehouse)
    costs = {"full": typical(full), "one edition changed": typical(refreshed), "nothing changed": typical(idle)}
    shares = [f"{cost.seconds / costs['full'].seconds:.0%}" for cost in costs.values()]
    rows = [(*row, share) for row, share in zip(rows_of(costs), shares, strict=True)]
    return [("run", "seconds", "peak GB", "of a full run"), *rows]
