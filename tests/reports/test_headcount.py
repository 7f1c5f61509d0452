import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from badgelink.assets.reports.exhibitors import find_exhibitors
from badgelink.assets.reports.headcount import LEVEL, headcount
from badgelink.assets.reports.leads import answer_exhibitor
from badgelink.assets.reports.segments import with_defaults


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
    assert [found.chances.get(n, 0) for n in range(4)] == pytest.approx(exact, abs=0.035)
    assert exact[found.low : found.high + 1].sum() >= LEVEL - 0.015
    random.shuffle(entries)
    assert count(*entries) == found


def test_the_interval_is_no_wider_than_it_must_be():
    found = count(*((scan, scan, 0.5) for scan in range(400)))
    assert found.high - found.low == pytest.approx(2 * 1.96 * 10, abs=2)


# For each exhibitor, the senior buyers whom they really scanned: those whose registration shows it, and all who
# did not declare otherwise.
TRUE_COUNTS = """
    with registered as (
        select
            "show", true_person,
            arg_max(attendee_type, (not is_cancelled, registered_at)) as declared,
            bool_or(true_seniority in ('head', 'director', 'executive', 'owner') and true_role = 'buyer')
                and declared is distinct from 'Visitor' as is_member,
            bool_or(coalesce(registrations.seniority, job_title) is not null)
                and coalesce(declared = 'Buyer', bool_or(buying_role = 'buyer')) as shows_it
        from read_csv($truth || '/registrations.csv', all_varchar = true)
        join registrations using ("show", edition, registration_id)
        left join job_titles using (job_title)
        where edition = '2026'
        group by all
    )
    select
        "show", exhibitor,
        count(distinct true_person) filter (is_member and shows_it), count(distinct true_person) filter (is_member)
    from read_csv($truth || '/scans.csv', all_varchar = true) left join registered using ("show", true_person)
    group by all
"""


def test_the_interval_holds_the_true_count_as_often_as_it_claims(fair, db):
    held, claimed, errors, unshown, likely = [], [], [], 0, 0
    for show, name, shown, everyone in db.execute(TRUE_COUNTS, {"truth": str(fair.truth)}).fetchall():
        [exhibitor] = find_exhibitors(db, show, "2026", name)
        [buyers] = answer_exhibitor(db, exhibitor, with_defaults({})).segments
        estimate = buyers.estimate
        held.append(estimate.low <= shown <= estimate.high)
        claimed.append(sum(chance for n, chance in estimate.chances.items() if estimate.low <= n <= estimate.high))
        errors.append(estimate.expected - shown)
        unshown, likely = unshown + everyone - shown, likely + buyers.likely_among_undecided
    assert len(held) >= 90
    assert np.mean(np.abs(errors) > 0.2) > 0.05, "the scans are too easy to test an interval"
    # Counts are whole, so an interval often holds more than its level, and the draws say how much.
    assert np.mean(held) == pytest.approx(np.mean(claimed), abs=0.07)
    assert abs(np.mean(errors)) < 0.2
    assert likely == pytest.approx(unshown, rel=0.4)
