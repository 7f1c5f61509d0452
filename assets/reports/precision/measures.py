"""Precision, recall and calibration from a labelled sample, which may have been drawn several runs ago."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from itertools import product

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.reports.precision.intervals import HIT, MISS, NEITHER, Interval, Tally, estimate
from badgelink.assets.store.decisions import current_decisions
from badgelink.assets.store.labels import Answer, Question, Sample, Stratum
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
    merged = together(db, sample.questions)
    links = current_decisions(warehouse)
    decided = set(map(frozenset, zip(links["left_key"].to_pylist(), links["right_key"].to_pylist(), strict=True)))
    was_merged = {stratum.name: stratum.is_merged for stratum in sample.strata}
    for question in sample.questions:
        if {question.left_key, question.right_key} in decided:
            merged[question.question_id] = was_merged[question.stratum]
    return merged


def precision(sample: Sample, merged: Merged) -> Interval | None:
    """Of the merges, the share that are right."""
    outcomes = {(True, True): HIT, (True, False): MISS}

    def tallies(sample: Sample) -> list[Tally]:
        counted = [(stratum, _counts(sample, stratum, merged, outcomes)) for stratum in sample.strata]
        return [Tally(s.population, n) for s, n in counted if s.is_merged or n[HIT] + n[MISS]]

    return _estimate(sample, tallies)


def recall(sample: Sample, merged: Merged) -> Interval | None:
    """Of the pairs that are one person, the share that were merged."""
    outcomes = {(True, True): HIT, (False, True): MISS}
    extremes = {True: (NEITHER, HIT), False: (MISS, NEITHER)}

    def tallies(sample: Sample) -> list[Tally]:
        return [
            Tally(s.population, _counts(sample, s, merged, outcomes), *extremes[s.is_merged]) for s in sample.strata
        ]

    return _estimate(sample, tallies)


def share_same(sample: Sample, stratum: Stratum) -> Interval | None:
    """Of a stratum's pairs, the share that are one person."""

    def tallies(sample: Sample) -> list[Tally]:
        labels = [question.is_same for question in sample.labelled_in(stratum)]
        return [Tally(stratum.population, (labels.count(True), labels.count(False), 0))]

    return _estimate(sample, tallies)


def wrong_pairs(same: Interval, stratum: Stratum) -> Interval:
    """How many of a stratum's pairs were wrongly merged, or wrongly left apart."""
    value, low, high = (1 - same.value, 1 - same.high, 1 - same.low) if stratum.is_merged else astuple(same)[:3]
    return Interval(stratum.population * value, stratum.population * low, stratum.population * high)


def _estimate(sample: Sample, tallies: Callable[[Sample], list[Tally]]) -> Interval | None:
    """The value leaves out the pairs answered "cannot tell". The interval holds whichever way they would have gone."""
    told = estimate(tallies(sample))
    if told is None or not sample.unclear:
        return told
    ways = [told, *filter(None, (estimate(tallies(each)) for each in _extremes(sample)))]
    values = [way.value for way in ways]
    return Interval(told.value, min(w.low for w in ways), max(w.high for w in ways), (min(values), max(values)))


def _extremes(sample: Sample) -> Iterator[Sample]:
    """The sample with every "cannot tell" among the merges taken one way, and every one among the rest one way."""
    was_merged = {stratum.name: stratum.is_merged for stratum in sample.strata}
    answers: tuple[Answer, ...] = ("same", "different")
    for if_apart, if_merged in product(answers, repeat=2):
        questions = (
            replace(q, answer=if_merged if was_merged[q.stratum] else if_apart) if q.answer == "cannot tell" else q
            for q in sample.questions
        )
        yield replace(sample, questions=tuple(questions))


def _counts(
    sample: Sample, stratum: Stratum, merged: Merged, outcomes: Mapping[tuple[bool, bool], int]
) -> tuple[int, int, int]:
    """`outcomes` says what (is merged, is the same person) counts as. Anything else is neither."""
    seen = Counter((merged.get(q.question_id), q.is_same) for q in sample.labelled_in(stratum))
    hits, misses = (sum(seen[case] for case in outcomes if outcomes[case] == outcome) for outcome in (HIT, MISS))
    return hits, misses, seen.total() - hits - misses
