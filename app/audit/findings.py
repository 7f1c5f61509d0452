"""What `badgelink audit` and `badgelink compare` print. Pairs appear by id, never by name."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from badgelink.app.audit.changes import NEW, UNDONE
from badgelink.app.audit.drawing import LEAST_PROBABILITY
from badgelink.assets.reports.precision.intervals import Interval
from badgelink.assets.reports.precision.judgement import verdict
from badgelink.assets.reports.precision.measures import merged_by_model, recall, share_same, wrong_pairs
from badgelink.assets.store.labels import Sample, sample_in_force
from badgelink.assets.text import aligned, counted, percent, signed
from badgelink.assets.warehouse import Warehouse

EXAMPLES = 10


def audit_findings(db: DuckDBPyConnection, warehouse: Warehouse) -> list[str]:
    """The long tables come first, so that the verdict is what stays on the screen."""
    sample = sample_in_force(warehouse)
    measured = [_m_three_ways(db), _calibration(sample), _recall(db, warehouse, sample)] if sample else []
    return [_dependence(db), *measured, verdict(db, warehouse).message]


def _recall(db: DuckDBPyConnection, warehouse: Warehouse, sample: Sample) -> str:
    found = recall(sample, merged_by_model(db, warehouse, sample))
    if found is None:
        return "Recall is unknown: no pair is labelled the same."
    return (
        f"Recall: {found}, among pairs scored {percent(LEAST_PROBABILITY)} or more. "
        "Matches that scored less, or were never compared, can only lower it."
    )


def _calibration(sample: Sample) -> str:
    rows = [
        (
            s.name,
            f"{s.population:,}",
            len(sample.labelled_in(s)),
            percent(s.mean_probability),
            share_same(sample, s) or "-",
        )
        for s in sample.strata
    ]
    table = aligned([("stratum", "pairs", "labels", "model says", "labels say"), *rows], "<>>>")
    return f"Calibration: the share of pairs that are one person, as scored when the sample was drawn\n{table}"


def _m_three_ways(db: DuckDBPyConnection) -> str:
    rows = db.execute("""
        select model, field, level_name, m_labels, m_bootstrap, m_em from match_weights
        where level > 0 and model in (select model from match_weights where m_labels is not null)
        order by model, field, level
    """).fetchall()
    if not rows:
        return "The next `badgelink run` estimates m from the labels, to stand here beside the bootstrap's and EM's."
    cells = [(*row[:3], *("-" if m is None else f"{m:.3f}" for m in row[3:])) for row in rows]
    table = aligned([("pairs", "field", "level", "labels", "bootstrap", "EM"), *cells], "<<<>>>")
    return f"m: how often one person's records land on each level, as of the last run\n{table}"


def _dependence(db: DuckDBPyConnection) -> str:
    rows = db.execute("""
        select first_field, second_field, overstated_bits, remedy from dependence_audit
        where remedy <> 'none' order by overstated_bits desc nulls last, first_field, second_field
    """).fetchall()
    if not rows:
        return "No two fields were found to repeat each other."
    cells = [(first, second, "-" if bits is None else signed(bits), remedy) for first, second, bits, remedy in rows]
    table = aligned([("field", "and field", "bits a sum would overstate", "remedy"), *cells], "<<>")
    return f"Fields that depend on each other, and what the model does about it\n{table}"


def compare_findings(changes: pa.Table, sample: Sample | None) -> list[str]:
    crossed = [_crossed(changes.filter(pc.field("change") == change), change) for change in (NEW, UNDONE)]
    labelled = changes.filter(pc.field("label").is_valid())
    return [*crossed, *([_labelled(labelled)] if len(labelled) else []), *(_judged(sample) if sample else [])]


def _crossed(pairs: pa.Table, change: str) -> str:
    heading = counted(len(pairs), change, "merges undone" if change == UNDONE else None)
    if not len(pairs):
        return f"{heading}."
    causes = pairs.group_by("moved_by").aggregate([([], "count_all"), ("moved_bits", "mean")])
    rows = [
        (cause["moved_by"], f"{cause['count_all']:,}", _bits(cause["moved_bits_mean"]))
        for cause in causes.sort_by([("count_all", "descending"), ("moved_by", "ascending")]).to_pylist()
    ]
    return f"{heading}\n{aligned([('moved most by', 'pairs', 'mean bits'), *rows], '<>>')}\n\n{_examples(pairs)}"


def _labelled(pairs: pa.Table) -> str:
    cases = Counter(zip(*(pairs[name].to_pylist() for name in ("label", "was_merged", "is_merged")), strict=True))
    rows = [
        (label, *(cases[label, was, now] for was, now in ((True, True), (False, True), (True, False), (False, False))))
        for label in ("same", "different")
    ]
    table = aligned([("label", "merged in both", "only now", "only before", "in neither"), *rows], "<>>>>")
    moved = pairs.filter(pc.field("moved_by").is_valid())
    return f"{counted(len(pairs), 'pair')} already labelled\n{table}" + (
        f"\n\n{_examples(moved)}" if len(moved) else ""
    )


def _judged(sample: Sample) -> list[str]:
    lines = []
    for stratum in sample.strata:
        if (same := share_same(sample, stratum)) is None:
            continue
        wrong, labels = wrong_pairs(same, stratum), counted(len(sample.labelled_in(stratum)), "label")
        if stratum.is_merged:
            lines.append(f"Precision of the new merges: {same}, from {labels}. Bad merges: {_about(wrong)}.")
        else:
            lines.append(f"Of the merges undone, {same} were right, from {labels}. Good merges lost: {_about(wrong)}.")
    return lines


def _about(count: Interval) -> str:
    return f"about {count.value:,.0f} (95% interval {count.low:,.0f} to {count.high:,.0f})"


def _examples(pairs: pa.Table) -> str:
    rows = [
        (
            pair["left_id"],
            pair["right_id"],
            *(
                "-" if pair[name] is None else percent(pair[name])
                for name in ("probability_before", "probability_after")
            ),
            pair["moved_by"],
            _bits(pair["moved_bits"]),
            pair["label"],
        )
        for pair in pairs.slice(0, EXAMPLES).to_pylist()
    ]
    more = f"\n  and {len(pairs) - EXAMPLES:,} more, which --list FILE writes" if len(pairs) > EXAMPLES else ""
    return aligned([("left", "right", "before", "after", "moved most by", "bits", "label"), *rows], "<<>><>") + more


def _bits(bits: float | None) -> str:
    return "" if bits is None else signed(bits)
