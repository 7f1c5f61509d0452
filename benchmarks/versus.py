"""badgelink with its defaults against Splink at whichever cut-off suits it best, chosen with the truth in hand."""

from pathlib import Path

from benchmarks.processes import Cost, measure, typical
from benchmarks.scoring import Figures, merge_kinds
from benchmarks.subjects import Subject, Table

LINK = Path(__file__).parent / "peer" / "link.py"
CUT_OFFS = (0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999, 0.9999)
TIMED_CUT_OFF = 0.9
# A figure's format, and whether less of it is better, so that a ratio means something.
SHOWN = {
    "wrong_pairs": (",", True),
    "false_pairs": (",", True),
    "missed_pairs": (",", True),
    "precision": (".4f", False),
    "recall": (".4f", False),
    "f1": (".4f", False),
    "scan_errors": (",", True),
    "scan_precision": (".4f", False),
    "scan_calibration_error": (".4f", False),
    "seconds": (".1f", True),
    "peak_gigabytes": (".2f", True),
    "cut_off": ("g", False),
    "scan_cut_off": ("g", False),
}


def with_cost(figures: Figures, cost: Cost) -> Figures:
    return figures | {"seconds": cost.seconds, "peak_gigabytes": cost.gigabytes}


def badgelink_figures(subject: Subject) -> Figures:
    warehouse, cost = subject.first_run
    with warehouse.read() as db:
        [(cut_off,)] = db.execute("select merge_at from run_info").fetchall()
    return with_cost(subject.score(warehouse.database), cost) | {"cut_off": cut_off, "scan_cut_off": cut_off}


def splink_figures(subject: Subject) -> Figures:
    """Timed at one cut-off. The search for the best ones, for wrong pairs, F1 and scans, is not charged to it."""
    bench, swept = subject.bench, subject.bench.folder()
    measure(bench.splink, LINK, subject.data, swept, *CUT_OFFS)
    cost = typical(
        [measure(bench.splink, LINK, subject.data, bench.folder(), TIMED_CUT_OFF) for _ in range(bench.repeat)]
    )
    results = [subject.score(swept / f"{cut_off}.duckdb") | {"cut_off": cut_off} for cut_off in CUT_OFFS]
    best = min(results, key=lambda figures: figures["wrong_pairs"])
    best = best | {"f1": max(figures["f1"] for figures in results)}
    if "scans" in best:
        for_scans = min(results, key=lambda figures: figures["scan_errors"])
        best = best | {name: value for name, value in for_scans.items() if name.startswith("scan")}
        best["scan_cut_off"] = for_scans["cut_off"]
    return with_cost(best, cost)


def alone(subject: Subject) -> Table:
    ours = badgelink_figures(subject)
    rows = [(name.replace("_", " "), format(ours[name], form)) for name, (form, _) in SHOWN.items() if name in ours]
    return [("", "badgelink"), *rows]


def calibration(subject: Subject) -> Table:
    """Whether each kind of merge is right as often as it claims. The many plain repeats would hide one that is not."""
    with subject.first_run[0].read() as db:
        kinds = merge_kinds(subject.folder / "truth", db)
    rows = [
        (f"{name}, {model}", f"{count:,}", f"{claimed:.3f}", f"{right:.3f}")
        for name, model, count, claimed, right in kinds
    ]
    return [("", "merges", "claimed", "right"), *rows]


def versus(subject: Subject) -> Table:
    ours, theirs = badgelink_figures(subject), splink_figures(subject)
    table: Table = [("", "badgelink", "Splink", "badgelink / Splink")]
    for name, (form, has_ratio) in SHOWN.items():
        if name in ours and name in theirs:
            ratio = f"{ours[name] / theirs[name]:.2f}" if has_ratio and theirs[name] else ""
            table.append((name.replace("_", " "), format(ours[name], form), format(theirs[name], form), ratio))
    return table
