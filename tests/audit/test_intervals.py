"""The intervals against known values, and over repeated samples from populations whose truth is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from badgelink.app.audit.drawing import allocate
from badgelink.assets.reports.precision import intervals
from badgelink.assets.reports.precision.intervals import Tally, estimate
from badgelink.assets.reports.precision.measures import share_same, wrong_pairs
from badgelink.assets.store.labels import Question, Sample, Stratum


def test_eleven_wrong_in_sixty_of_3100_new_merges_is_about_570_bad_merges():
    stratum = Stratum("new", True, 3100, 0.95)
    labels = tuple(
        Question("new", number, number, -number, "same" if number >= 11 else "different") for number in range(60)
    )
    same = share_same(Sample(1, "", (stratum,), labels), stratum)
    bad = wrong_pairs(same, stratum)
    assert same.value == pytest.approx(0.82, abs=0.01)
    assert round(bad.value, -1) == 570
    # The mid-p binomial interval for 11 in 60 is 0.100 to 0.296.
    assert (bad.low, bad.high) == pytest.approx((0.100 * 3100, 0.296 * 3100), rel=0.03)


def test_it_takes_about_299_faultless_labels_to_show_99_percent():
    low = {labels: estimate([Tally(10**7, (labels, 0, 0))]).low for labels in (200, 285, 299, 315)}
    assert low[200] < low[285] < 0.99 < low[315]
    assert low[299] == pytest.approx(0.99, abs=0.0003)


def test_a_large_stratum_without_errors_is_not_taken_for_certain():
    found = estimate([Tally(100_000, (30, 0, 0)), Tally(100, (95, 5, 0))])
    assert found.value > 0.9999
    assert found.low < 0.92


def test_labelling_every_pair_leaves_no_doubt():
    found = estimate([Tally(10, (9, 1, 0)), Tally(30, (21, 9, 0))])
    assert found.low == found.value == found.high == 0.75


def test_a_stratum_that_nobody_labelled_could_hold_anything():
    found = estimate([Tally(100, (0, 100, 0)), Tally(900, (0, 0, 0))])
    assert (found.low, found.high) == (0, 0.9)


def test_no_labels_give_no_estimate():
    assert estimate([]) is estimate([Tally(100, (0, 0, 0))]) is estimate([Tally(100, (0, 0, 5))]) is None


@pytest.mark.parametrize(
    ("populations", "error_rates", "most"),
    [
        ((20_000, 8_000, 5_000), (0.08, 0.15, 0.4), 0.985),
        ((30_000, 3_000, 2_000), (0.03, 0.02, 0.1), 0.99),
        ((150, 40, 30), (0.1, 0.1, 0.3), 0.99),
        # When most samples hold no error, an honest interval has to hold the truth more often than it claims.
        ((500_000, 20_000, 5_000), (0.004, 0.01, 0.05), 1),
        ((500_000, 2_000, 5_000), (0, 0, 0.2), 1),
    ],
)
def test_95_percent_intervals_hold_the_truth_about_that_often(monkeypatch, populations, error_rates, most):
    monkeypatch.setattr(intervals, "DRAWS", 1500)
    rng, labels = np.random.default_rng(1), np.array([90, 25, 25])
    errors = np.rint(np.multiply(populations, error_rates)).astype(int)
    truth, held = 1 - errors.sum() / sum(populations), []
    for _ in range(400):
        seen = rng.hypergeometric(errors, populations - errors, labels)
        found = estimate(
            [Tally(size, (n - bad, bad, 0)) for size, n, bad in zip(populations, labels, seen, strict=True)]
        )
        held.append(found.low <= truth <= found.high + 1e-12)
    assert 0.925 <= np.mean(held) <= most


@settings(max_examples=50)
@given(st.lists(st.tuples(st.integers(1, 90), st.integers(1, 300)), min_size=1, max_size=6), st.integers(0, 300))
def test_a_sample_fills_up_and_only_grows(strata, size):
    shares, room = (dict(enumerate(column)) for column in zip(*strata, strict=True))
    taken, more = allocate(size, shares, room), allocate(size + 7, shares, room)
    assert sum(taken.values()) == min(size, sum(room.values()))
    assert all(taken[name] <= more[name] <= room[name] for name in room)
