"""The scorer against a count of pairs made one by one."""

from itertools import combinations

import duckdb
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.scoring import score


def result(truth, rows):
    """Rows are (true person, person found). A registration with no person found is left out of the result."""
    lines = [f"r{number},{true}" for number, (true, _) in enumerate(rows)]
    (truth / "registrations.csv").write_text("\n".join(["registration_id,true_person", *lines]))
    kept = {f"r{number}": found for number, (_, found) in enumerate(rows) if found}
    db = duckdb.connect()
    columns = {"registration_id": pa.array(kept, pa.string()), "person_id": pa.array(kept.values(), pa.string())}
    db.from_arrow(pa.table(columns)).create("registration_people")
    return db


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["X", "Y", "Z", None])), min_size=1, max_size=12))
def test_pairs_are_counted_as_if_one_by_one(tmp_path_factory, rows):
    truth = tmp_path_factory.mktemp("truth")
    pairs = [(a[0] == b[0], a[1] is not None and a[1] == b[1]) for a, b in combinations(rows, 2)]
    figures = score(truth, result(truth, rows))
    assert (figures["false_pairs"], figures["missed_pairs"]) == (pairs.count((False, True)), pairs.count((True, False)))


def test_a_scan_is_right_when_its_person_is_mostly_the_one_scanned(tmp_path):
    db = result(tmp_path, [("ann", "X"), ("ann", "X"), ("bo", "X"), ("cy", "Y")])
    (tmp_path / "scans.csv").write_text(
        "scan_id,true_person\nright,ann\nwrong,bo\nstranger,\ndoubt,cy\nlost,cy\nnobody,\n"
    )
    db.execute("""
        create table scan_matches as from (values
            ('right', 'X', 1.0, 'matched'), ('wrong', 'X', 1.0, 'matched'), ('stranger', 'Y', 1.0, 'matched'),
            ('doubt', 'Y', 0.6, 'review'), ('nobody', null, null, 'unmatched')
        ) as matches(scan_id, person_id, match_probability, status)
    """)
    figures = score(tmp_path, db)
    assert (figures["scans"], figures["scans_wrong"], figures["scans_missed"]) == (6, 2, 2)
    assert (figures["precision"], figures["recall"]) == (pytest.approx(1 / 3), 1)
    assert figures["scan_calibration_error"] == pytest.approx((2 + 0.4) / 4)
