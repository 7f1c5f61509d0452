"""Values worked out by hand, against the functions that score real pairs."""

import numpy as np
import pytest

from badgelink.assets.linkage.comparisons.comparison import Comparison, Level
from badgelink.assets.linkage.model.agreement import Agreement, Finding
from badgelink.assets.linkage.model.bits import PER_BIT, bits, hundredths, log_odds, probability
from badgelink.assets.linkage.model.comparing import Compared
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.model_tables import dependence_table
from badgelink.assets.linkage.model.models import MODELS, MOVERS, Model
from badgelink.assets.linkage.model.weights import Weights, level_bits, score


def close(value):
    return pytest.approx(value, abs=0.0101)


@pytest.mark.parametrize(
    ("m", "u", "expected"),
    [
        (0.90, 0.001, 9.81),
        (0.10, 0.999, -3.32),
        (0.93, 0.0032, 8.18),
        (0.93, 0.0085, 6.77),
        (0.93, 0.00021, 12.11),
        (0.72, 0.019, 5.24),
        (0.66, 0.031, 4.41),
    ],
)
def test_a_level_is_worth_log_m_over_u(m, u, expected):
    assert bits(m, u) == close(expected)


@pytest.mark.parametrize(("one_in", "prior", "needed"), [(1200, -10.23, 16.86), (60, -5.88, 12.51)])
def test_the_prior_and_the_bits_needed_for_99_in_100(one_in, prior, needed):
    assert log_odds(1 / one_in) == close(prior)
    assert log_odds(0.99) - log_odds(1 / one_in) == close(needed)


def smith_at_one_employer(email_level):
    fields = {"email": (0.90, 0.001, 0), "surname": (0.93, 0.0032, 1), "employer": (0.72, 0.019, 0)}
    layout = Layout(
        tuple(
            Comparison(name, name, (Level("same", m, u, rate), Level("different", 1 - m, 1 - u)), judge=None)
            for name, (m, u, rate) in fields.items()
        )
    )
    m, u = layout.starting_m(Model("plain", 1, {})), layout.starting_u
    fit = Weights(level_bits(layout, m, u), partners=1, crowd=1199)
    rarity = hundredths(np.array([[0], [-np.log2(0.0085)], [0]]))
    one = np.ones(1, dtype=np.int16)
    pair = Compared(
        np.array([[email_level], [1], [1]]), rarity, 0 * one, MODELS.index(MOVERS) * one, one, one, one, one
    )
    return score(layout, {MOVERS: fit}, pair)


def test_a_smith_at_the_same_employer_with_another_email():
    scores = smith_at_one_employer(email_level=2)
    assert scores.parts.sum() / PER_BIT == close(8.70)
    assert scores.total[0] / PER_BIT == close(-1.53)
    assert probability(scores.total[0] / PER_BIT) == close(0.26)


def test_a_missing_email_is_no_disagreement():
    assert probability(smith_at_one_employer(email_level=0).total[0] / PER_BIT) == close(0.78)


def test_employer_and_domain_are_one_fact():
    finding = Finding("company name", "domain", Agreement(0.72, 0.66, 0.63), Agreement(0.019, 0.031, 0.014), False)
    [row] = dependence_table([finding]).to_pylist()
    assert row["overstated_bits"] == close(4.16)
    assert row["both_bits"] + row["overstated_bits"] == close(9.66)
    assert (row["agree_given_match"], row["agree_given_non_match"]) == close((0.875, 0.74))
    levels = [row[f"{level}_bits"] for level in ("both", "first_only", "second_only", "neither")]
    assert levels == close([5.49, 4.17, 0.82, -1.95])
