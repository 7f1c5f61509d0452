"""What may honestly be said of a warehouse's precision, and whether the labels contradict the model."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from badgelink.assets.reports.precision.intervals import Interval
from badgelink.assets.reports.precision.measures import merged_by_model, precision
from badgelink.assets.store.labels import sample_in_force
from badgelink.assets.text import counted, percent
from badgelink.assets.warehouse import Warehouse

REMEDY = (
    'Remove any [extra] field that misleads the model, or set m_from = "labels" under [model] in badgelink.toml, and '
    "run again. Correct wrong labels in `badgelink review`, or with `badgelink audit --labels SHEET`. To run without "
    "these labels, set them aside with `badgelink audit --discard`."
)


@dataclass(frozen=True)
class Verdict:
    labels: int
    precision: Interval | None
    contradicts: bool
    message: str


def verdict(db: DuckDBPyConnection, warehouse: Warehouse) -> Verdict:
    [(merges, own_estimate, merge_at)] = db.execute(
        "select count(*), avg(match_probability), (select merge_at from run_info) from merges where step <> 'decision'"
    ).fetchall()
    sample = sample_in_force(warehouse)
    labels = len(sample.labelled) if sample else 0
    measured = precision(sample, merged_by_model(db, warehouse, sample)) if sample else None
    if not merges:
        return Verdict(labels, None, False, "The model made no merges, so it has no precision to estimate.")
    if sample is None or measured is None:
        guess = f"Precision of the merges: {percent(own_estimate)}, the model's own estimate, which tends to be high."
        return Verdict(labels, None, False, f"{guess} `badgelink audit` measures it with labels.")

    message = f"Precision of the merges: {measured}, from {counted(labels, 'label')}."
    if measured.if_told:
        least, most = map(percent, measured.if_told)
        message += (
            f' The {counted(sample.unclear, "pair")} answered "cannot tell" could make it anything from {least} to '
            f"{most}, and the interval allows for that."
        )
    audited = sum(stratum.population for stratum in sample.strata if stratum.is_merged)
    if audited != merges:
        message += (
            f" They were drawn when the model had made {counted(audited, 'merge')}, and it has now made {merges:,}."
        )
    contradicts = measured.high < merge_at
    if contradicts:
        message += (
            f" The labels contradict the model: that whole interval lies below the merge cut-off of "
            f"{percent(merge_at)}. {REMEDY}"
        )
    return Verdict(labels, measured, contradicts, message)
