import itertools
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from badgelink.assets.reports.headcount import LEVEL, headcount
from badgelink.assets.reports.likelihoods import Kind, Peers, Rate, rate_of


def count(*entries):
    return headcount(*map(np.array, zip(*entries, strict=True)))


def test_one_scan_of_two_namesakes_is_one_person():
    found = count((1, 1, 0.5), (1, 2, 0.5))
    assert (found.expected, found.low, found.high) == (1, 1, 1)


def test_two_doubtful_scans_of_one_person_are_one_person_at_most():
    found = count((1, 7, 0.5), (2, 7, 0.5))
    assert (found.expected, found.low, found.high) == (0.75, 0, 1)


# For each scan, weights for three people and for "somebody else".
scans = st.lists(st.lists(st.integers(0, 9), min_size=4, max_size=4).filter(any), min_size=1, max_size=4)


@settings(max_examples=60)
@given(scans, st.randoms(use_true_random=False))
def test_it_agrees_with_listing_every_possibility(weights, random):
    chances = [np.array(row) / sum(row) for row in weights]
    exact = np.zeros(4)
    for owners in itertools.product(range(4), repeat=len(chances)):
        exact[len(set(owners) - {3})] += np.prod([row[owner] for row, owner in zip(chances, owners, strict=True)])
    entries = [(scan, person, row[person]) for scan, row in enumerate(chances) for person in range(3)]
    found = count(*entries)
    assert found.expected == pytest.approx(exact @ np.arange(4))
    assert min(exact[: found.low + 1].sum(), exact[found.high :].sum()) >= (1 - LEVEL) / 2 - 0.01
    assert exact[found.low : found.high + 1].sum() >= LEVEL - 0.015
    random.shuffle(entries)
    assert count(*entries) == found


def test_the_interval_is_no_wider_than_it_must_be():
    found = count(*((scan, scan, 0.5) for scan in range(400)))
    assert found.high - found.low == pytest.approx(2 * 1.96 * 10, abs=2)


def test_people_who_said_too_little_widen_the_interval_and_an_unsure_rate_widens_it_more():
    def width(peers):
        everyone = np.arange(200)
        found = headcount(everyone, everyone, np.ones(200), np.zeros(200, int), [Rate(peers / 4, peers * 3 / 4, True)])
        assert found.expected == pytest.approx(50)
        return found.high - found.low

    assert width(100_000) == pytest.approx(2 * 1.96 * (200 * 0.25 * 0.75) ** 0.5, abs=2)
    assert width(20) > 2.5 * width(100_000)


def test_a_ticket_that_names_a_role_says_nothing_of_those_who_hold_another():
    hosted = Peers(Kind("hosted buyer", "buyer", "head"), is_role_declared=True, people=50, members=50)
    assert not rate_of(Kind("visitor", None, None), [hosted]).is_measured
    assert rate_of(Kind("hosted buyer", "buyer", None), [hosted]).mean > 0.95


TRUE_COUNTS = """
    select "show", exhibitor, count(distinct true_person) filter (
        true_role = 'buyer' and true_seniority in ('head', 'director', 'executive', 'owner'))
    from read_csv(?, all_varchar = true) group by all
"""
PRINTED = r"(?m)^(\S+) .*? [\d,]+ confirmed, ([\d.]+) expected \(95% interval (\d+) to (\d+)\)"


def test_the_printed_answer_holds_the_simulators_truth(fair, db, ask):
    found = {}
    for mix, truth in {"": fair.truth, "-abroad": fair.truth.parent / "abroad/truth"}.items():
        true = {(show, name): n for show, name, n in db.execute(TRUE_COUNTS, [str(truth / "scans.csv")]).fetchall()}
        found[mix] = [
            (true[show, name], *map(float, figures))
            for show in sorted({show for show, _ in true})
            for name, *figures in re.findall(PRINTED, ask("leads", show + mix, "2026"))
        ]
        assert len(found[mix]) == len(true)
    true, expected, low, high = np.array([row for rows in found.values() for row in rows]).T
    assert len(true) >= 100
    assert expected.sum() == pytest.approx(true.sum(), rel=0.05)
    assert np.mean((low <= true) & (true <= high)) >= 0.9
    assert np.mean(high - low) < np.mean(true) / 2, "an interval this wide would say nothing"
