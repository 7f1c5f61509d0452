"""The estimator on pairs drawn from known weights, and its guards on pairs built to mislead it."""

import numpy as np
import pytest

from badgelink.assets.linkage.comparisons.comparison import Comparison, Level
from badgelink.assets.linkage.model import em
from badgelink.assets.linkage.model.em import Patterns, partners_given
from badgelink.assets.linkage.model.estimate import Observations, estimate
from badgelink.assets.linkage.model.guards import EstimationError
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.models import Model
from tests.linkage.harness import link

FIELDS = ("given", "surname", "work_email", "webmail", "phone", "title", "city", "postcode")
LEVELS = Level("same", 0.9, 0.01), Level("different", 0.1, 1, agrees=False)
LAYOUT = Layout(tuple(Comparison(name, name, LEVELS, judge=None) for name in FIELDS))
M = np.array([0.95, 0.85, 0.7, 0.6, 0.5, 0.65, 0.8, 0.75])
U = np.array([0.02, 0.01, 0.002, 0.002, 0.005, 0.1, 0.05, 0.01])
NO_CONTACTS = np.array([1, 1, 0, 0, 0, 1, 1, 1])


def draw(count, agree, present=0.8):
    generator = np.random.default_rng(count)
    shape = (len(FIELDS), count)
    levels = np.where(generator.random(shape) < np.asarray(agree)[:, None], 1, 2)
    return (levels * (generator.random(shape) < np.reshape(present, (-1, 1)))).astype(np.int8)


def fit(*classes, strangers=None, m_from="em", labelled=None):
    codes = np.concatenate(classes, axis=1)
    count = codes.shape[1]
    seen = Observations(
        patterns=Patterns.count(codes, np.zeros(count), np.ones(count)),
        non_matches=LAYOUT.count(draw(200_000, U) if strangers is None else strangers),
        labelled_matches=LAYOUT.count(codes[:, :0] if labelled is None else labelled),
        crowd=1,
        pairs=count,
        prior_of=partners_given(count, 0.05),
    )
    return estimate(LAYOUT, Model("drawn", 0.05, {}), seen, m_from)


def agreeing(values):
    return values[LAYOUT.numbers == 1]


def test_em_recovers_the_m_and_u_that_the_pairs_were_drawn_from():
    fitted = fit(draw(5_000, M), draw(95_000, U))
    assert agreeing(fitted.m) == pytest.approx(M, abs=0.025)
    assert agreeing(fitted.u) == pytest.approx(U, rel=0.15)
    assert fitted.partners == pytest.approx(0.05, rel=0.1)
    assert fitted.notes == ()


def test_the_bootstrap_measures_every_field_but_those_that_chose_its_pairs():
    fitted = fit(draw(5_000, M), draw(95_000, U), m_from="bootstrap")
    assert agreeing(fitted.m_bootstrap) == pytest.approx(np.where(NO_CONTACTS, M, np.nan), abs=0.05, nan_ok=True)
    assert agreeing(fitted.sources).tolist() == np.where(NO_CONTACTS, "bootstrap", "em").tolist()


def test_em_needs_no_bootstrap():
    fitted = fit(draw(5_000, M, NO_CONTACTS), draw(95_000, U, NO_CONTACTS))
    assert np.isnan(fitted.m_bootstrap).all()
    assert agreeing(fitted.m)[NO_CONTACTS == 1] == pytest.approx(M[NO_CONTACTS == 1], abs=0.03)


def test_labels_can_be_the_source_of_m():
    fitted = fit(draw(5_000, M), draw(95_000, U), m_from="labels", labelled=draw(2_000, np.full(8, 0.8)))
    assert agreeing(fitted.m) == pytest.approx(np.full(8, 0.8), abs=0.03)
    assert set(agreeing(fitted.sources)) == {"labels"}


def test_em_that_does_not_converge_gives_way_to_the_bootstrap(monkeypatch):
    monkeypatch.setattr(em, "MOST_ITERATIONS", 6)
    fitted = fit(draw(5_000, M * 0.5, present=0.5), draw(95_000, U, present=0.5))
    assert "not converged" in fitted.notes[0]
    assert (fitted.is_converged, fitted.iterations) == (False, 6)
    assert "em" not in set(agreeing(fitted.sources))


def test_a_class_of_colleagues_is_not_taken_for_one_person():
    colleagues = draw(30_000, [0.02, 0.01, 0, 0, 0, 0.3, 0.9, 0.6])
    fitted = fit(draw(5_000, M), colleagues, draw(65_000, U))
    assert "by employer" in fitted.notes[0]
    assert agreeing(fitted.m)[0] > 0.9


def test_a_class_of_complete_rows_is_not_taken_for_one_person():
    complete = draw(30_000, [0.02, 0.01, 0, 0, 0, 0.8, 0.7, 0.3], present=1)
    fitted = fit(draw(5_000, M), complete, draw(65_000, U, present=0.3))
    assert "complete rows" in fitted.notes[0]
    assert agreeing(fitted.m)[0] > 0.9


def test_the_run_stops_where_no_weights_can_tell_colleagues_apart():
    with pytest.raises(EstimationError, match="by employer"):
        fit(draw(50_000, [0.02, 0.01, 1, 1, 1, 1, 1, 1]), draw(50_001, U))


def test_a_field_whose_levels_are_out_of_order_counts_for_nothing():
    backwards = np.where(np.array(FIELDS) == "title", 0.01, M)
    fitted = fit(draw(5_000, backwards), draw(95_000, U))
    assert "title" in fitted.notes[0]
    assert not fitted.bits[LAYOUT.of("title")].any()


def test_the_guards_stay_quiet_on_an_ordinary_portfolio(linked_crowd):
    assert linked_crowd.rows("select count(note), bool_and(is_converged), count(*) from model_fits") == [(0, True, 4)]


def test_labelled_pairs_reach_the_weights(crowd, linked_crowd):
    labels = [(*sorted(person)[:2], True) for person in sorted(map(sorted, linked_crowd.people)) if len(person) > 1][
        :200
    ]
    sql = """select source, m = m_labels, abs(m - m_em) < 0.1 from match_weights
             where model = 'same employer' and comparison = 'surname' and level = 1"""
    assert link(crowd / "data", labels=labels, m_from="labels").rows(sql) == [("labels", True, True)]
