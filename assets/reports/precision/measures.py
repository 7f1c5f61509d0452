"""Precision, recall and calibration from a labelled sample, which may have been drawn several runs ago."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.reports.precision.intervals import HIT, MISS, NEITHER, Interval, Tally, estimate
from badgelink.assets.store.decisions import current_decisions
from badgelink.assets.store.labels import Question, Sample, Stratum
from badgelink.assets.warehouse import Warehouse

Merged = Mapping[int, bool]  # by question id; a pair is left out when one of its registrations has gone


def as_table(questions: Sequence[Question]) -> pa.Table:
    kinds = {"question_id": pa.int64(), "left_key": pa.int64(), "right_key": pa.int64(), "is_same": pa.bool_()}
    columns = {
        name: pa.array([getattr(question, name) for question in questions], kind) for name, kind in kinds.items()
    }
    return pa.table(columns | {"position": pa.array(range(len(questions)), pa.int64())})


def together(db: DuckDBPyConnection, questions: Sequence[Question]) -> dict[int, bool]:
    """Whether each pair is one person in this warehouse."""
    db.register("asked", as_table(questions))
    query = """
        select question_id, one.person_id = other.person_id
        from asked
        join registration_people as one on one.registration_key = left_key
        join registration_people as other on other.registration_key = right_key
    """
    return dict(db.execute(query).fetchall())


def merged_by_model(db: DuckDBPyConnection, warehouse: Warehouse, sample: Sample) -> Merged:
    """A pair that a reviewer has since decided counts as it was drawn: mending the sample does not mend the model."""
    merged = together(db, sample.labelled)
    links = current_decisions(warehouse)
    decided = set(map(frozenset, zip(links["left_key"].to_pylist(), links["right_key"].to_pylist(), strict=True)))
    for stratum in sample.strata:
        for question in sample.labelled_in(stratum):
            if {question.left_key, question.right_key} in decided:
                merged[question.question_id] = stratum.is_merged
    return merged


def precision(sample: Sample, merged: Merged) -> Interval | None:
    """Of the merges, the share that are right."""
    outcomes = {(True, True): HIT, (True, False): MISS}
    counted = [(stratum, _counts(sample, stratum, merged, outcomes)) for stratum in sample.strata]
    return estimate([Tally(s.population, n) for s, n in counted if s.is_merged or n[HIT] + n[MISS]])


def recall(sample: Sample, merged: Merged) -> Interval | None:
    """Of the pairs that are one person, the share that were merged."""
    outcomes = {(True, True): HIT, (False, True): MISS}
    extremes = {True: (NEITHER, HIT), False: (MISS, NEITHER)}
    return estimate(
        [Tally(s.population, _counts(sample, s, merged, outcomes), *extremes[s.is_merged]) for s in sample.strata]
    )


def share_same(sample: Sample, stratum: Stratum) -> Interval | None:
    """Of a stratum's pairs, the share that are one person."""
    labels = [question.is_same for question in sample.labelled_in(stratum)]
    return estimate([Tally(stratum.population, (labels.count(True), labels.count(False), 0))])


def wrong_pairs(same: Interval, stratum: Stratum) -> Interval:
    """How many of a stratum's pairs were wrongly merged, or wrongly left apart."""
    shares = (1 - same.value, 1 - same.high, 1 - same.low) if stratum.is_merged else astuple(same)
    return Interval(*(stratum.population * share for share in shares))


def _counts(
    sample: Sample, stratum: Stratum, merged: Merged, outcomes: Mapping[tuple[bool, bool], int]
) -> tuple[int, int, int]:
    """`outcomes` says what (is merged, is the same person) counts as. Anything else is neither."""
    seen = Counter((merged.get(q.question_id), q.is_same) for q in sample.labelled_in(stratum))
    hits, misses = (sum(seen[case] for case in outcomes if outcomes[case] == outcome) for outcome in (HIT, MISS))
    return hits, misses, seen.total() - hits - misses
