"""The order of a show's editions, from dates, names and the settings."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.chronology import Clues, Span, in_order
from badgelink.assets.settings import load_settings


def span(first, last):
    return Span(date(2025, first, 1), date(2025, last, 3))


def order(*editions, setting=()):
    places = in_order([Clues(each) if isinstance(each, str) else each for each in editions], setting)
    return [place.edition if place.is_order_known else "?" for place in places]


@pytest.mark.parametrize(
    "names",
    [
        "2024-winter 2025-spring 2025-summer 2025-autumn 2026",
        "2025-february 2025-apr 2025-August 2025_Dec",
        "2025-Januar 2025-Frühjahr 2025-juni 2025-Herbst",
        "2025-maerz 2025-août 2025-décembre",
        "2025-printemps 2025-été 2025-automne",
        "2025-enero 2025-primavera 2025-otoño",
        "2025-maggio 2025-giugno 2025-autunno",
        "2025-voorjaar 2025-najaar",
        "2025-luty 2025-eylül 2025-grudzień",
        "2025春季 2025秋季",
        "2025-2 2025-03-14 20250320 2025-10 202511",
        "2025-paris-Q1 2025-lyon-Q2 2025-H2",
        "2025-marketing-jan 2025-feb-mar 2025-decor-may",
    ],
)
def test_names_tell_the_order(names):
    assert order(*sorted(names.split())) == order(*reversed(names.split())) == names.split()


@pytest.mark.parametrize(
    "names", ["2025-north 2025-south", "2025 2025-autumn", "2025-winter 2025-summer", "2025-may 2025-spring"]
)
def test_other_names_do_not(names):
    assert order(*names.split()) == ["?", "?"]


def test_dates_come_before_names_and_a_setting_before_both():
    sydney = Clues("2025-spring", checking_in=span(10, 10)), Clues("2025-autumn", checking_in=span(4, 4))
    assert order(*sydney) == ["2025-autumn", "2025-spring"]
    assert order(*sydney, setting=["2025-spring", "2025-autumn"]) == ["2025-spring", "2025-autumn"]
    assert order(Clues("2025-a", registering=span(6, 8)), Clues("2025-b", registering=span(2, 3))) == [
        "2025-b",
        "2025-a",
    ]
    assert order(Clues("2025-a", checking_in=span(9, 9)), "2025-march") == ["2025-march", "2025-a"]
    at_once = Clues("2025-autumn", registering=span(1, 3)), Clues("2025-spring", registering=span(2, 3))
    assert order(*at_once) == ["2025-spring", "2025-autumn"]


def test_an_edition_after_two_in_doubt_has_no_previous_one():
    places = in_order([Clues(name) for name in ("2023", "2024", "2025-a", "2025-b", "2026", "2027")])
    assert [place.previous_edition for place in places] == [None, "2023", None, None, None, "2026"]


@given(st.lists(st.text(max_size=8).map("2025".__add__), unique=True, max_size=5))
def test_any_names_give_one_order(names):
    assert in_order([*map(Clues, names)]) == in_order([*map(Clues, reversed(names))])


@pytest.mark.parametrize(
    ("setting", "fault"),
    [('order = ["2025-x"]', "expo/2025-x"), ('country = "UK"', "ISO code"), ("country = 4", "ISO")],
)
def test_a_mistyped_setting_is_an_error(tmp_path, setting, fault):
    (tmp_path / "expo" / "2025").mkdir(parents=True)
    (tmp_path / "badgelink.toml").write_text(f"[shows.expo]\n{setting}")
    with pytest.raises(BadgelinkError, match=fault):
        load_settings(tmp_path)
