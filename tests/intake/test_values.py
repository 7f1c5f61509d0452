"""Dates, rounded numbers and statuses."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.intake.saving import as_csv


def under(heading, values):
    return as_csv([["ID", "Name", heading], *([number, "Ann Lee", value] for number, value in enumerate(values))])


def times(read, values, toml=""):
    return read(under("Registered At", values), toml)["registered_at"]


def test_times_in_their_usual_spellings(read):
    spellings = [
        *("2025-03-14T15:05:00Z", "2025-03-14 15:05:00.000 +0100", "2025/3/14 15:05", "2025-03-14 at 3:05 PM"),
        *("14/03/2025 15:05", "3/14/25 3:05:00\u202fPM", "14.03.2025, 15:05 Uhr", "14-Mar-25 15:05"),
        *("March 14th, 2025 3:05pm", "Fri, 14 Mar 2025 15:05:00 GMT", "14. März 2025 um 15:05", "14 mars 2025 à 15h05"),
        *("14 de marzo de 2025 3:05 p. m.", "14 marzo 2025 15:05", "14 mrt 2025 15:05", "2025年3月14日 15:05"),
        *("45730.6284722222", "1741964700"),
    ]
    assert dict(zip(spellings, times(read, spellings), strict=True)) == dict.fromkeys(
        spellings, datetime(2025, 3, 14, 15, 5)
    )


@settings(max_examples=40)
@given(
    st.lists(st.datetimes(datetime(1930, 1, 1), datetime(2026, 12, 31)), max_size=5),
    st.sampled_from(["%d/%m/%Y %H:%M:%S", "%m/%d/%y %I:%M:%S %p", "%d.%m.%y %H:%M:%S", "%A %d %B %Y %H:%M:%S"]),
)
def test_one_telling_date_orders_the_file(read, moments, spelling):
    moments = [moment.replace(microsecond=0, fold=0) for moment in [*moments, datetime(2025, 1, 31, 12)]]
    assert times(read, [moment.strftime(spelling) for moment in moments]) == moments


def test_each_file_has_its_own_order_and_its_columns_share_it(read):
    top = "Name,Registered At,Checked In At\n"
    result = read(
        {
            "registrations-uk.csv": top + "Ann,03/04/2025,25/04/2025",
            "registrations-us.csv": top + "Bo,03/04/2025,04/25/2025",
        }
    )
    assert result["registered_at"] == [datetime(2025, 4, 3), datetime(2025, 3, 4)]


def test_a_date_in_doubt_is_never_guessed(read):
    doubtful = ["03/04/2025", "04/04/2025"]
    result = read(under("Registered At", doubtful))
    assert result["registered_at"] == [None, datetime(2025, 4, 4)]
    assert "[dates]" in result.notes
    toml = '[dates]\norder = "month-first"'
    assert times(read, doubtful, toml)[0] == datetime(2025, 3, 4)
    assert times(read, [*doubtful, "25/04/2025"], toml)[0] == datetime(2025, 4, 3)
    assert times(read, ["03.04.2025"]) == [datetime(2025, 4, 3)]


def test_an_impossible_date_is_missing_and_keeps_its_row(read):
    bad = ["2025-02-30", "31/04/2025", "2025-01-14 25:00", "0000-00-00", "-0050-01-0", "soon", "2025", "########"]
    result = read(under("Registered At", bad))
    assert result["registered_at"] == [None] * 8
    assert "count as missing: 8" in result.notes


def test_a_number_that_excel_rounded_is_missing(read):
    phones = ["4.47E+11", "4,47701E+11", "4.47e11", "447000000000", "447700900123.0", "020 7946 0000 ext 2", "#NAME?"]
    assert read(under("Phone", phones))["phone"] == [None, None, None, None, "447700900123", phones[5], None]
    assert read(under("Barcode", ["8.15E+17", "12E345", "1E5"]))["badge_id"] == [None, "12E345", "1E5"]


@pytest.mark.parametrize(
    ("is_cancelled", "statuses"),
    [
        (
            True,
            ["Cancelled", "Refunded/Canceled", "DECLINED", "Not Attending", "pending_approval", "waitlist", "invited"],
        ),
        (True, ["Storniert", "Annulée", "Remboursé", "Cancelada", "Annullato", "Geannuleerd", "No Response"]),
        (False, ["Attending", "Partially Refunded", "pending", "", "Bestätigt", "Confirmée", "Pagado", "Betaald"]),
    ],
)
def test_statuses(read, is_cancelled, statuses):
    result = read(under("Status", statuses))
    assert result["is_cancelled"] == [is_cancelled] * len(statuses)
    assert (set(result["is_checked_in"]), result.notes) == ({None}, "")


def test_an_unknown_status_counts_as_registered_and_is_noted(read):
    result = read(under("Status", ["Gold"]))
    assert result["is_cancelled"] == [False]
    assert "count as registered: 1" in result.notes


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("Attendee Status", ["Checked In", "Attending", "No Show"]),
        ("checked_in_at", ["2025-03-14 09:00", "", ""]),
        ("Checked in", ["14.03.2025 09:00", "", "Not checked in"]),
        ("Eingecheckt", ["Ja", "Nein", ""]),
        ("Check-ins", ["2", "0", ""]),
    ],
)
def test_checking_in_is_apart_from_registering(read, heading, values):
    result = read(under(heading, values))
    assert (result["is_checked_in"], result["is_cancelled"]) == ([True, False, False], [False] * 3)
    assert result["checked_in_at"][0] == (datetime(2025, 3, 14, 9) if "09:00" in values[0] else None)
    assert result.notes == ""


@pytest.mark.parametrize(
    "heading",
    [
        "Purchasing authority",
        "What is your role in the purchasing process?",
        "Entscheidungsbefugnis",
        "Poder de compra",
    ],
)
def test_purchasing_authority_is_read_and_advice_is_neither_yes_nor_no(read, heading):
    expected = {
        True: [
            "Yes",
            "Final decision maker",
            "I make joint decisions",
            "Approve purchases",
            "Mitentscheidend",
            "Décideur",
        ],
        False: ["No", "None", "Not involved", "I am not a decision maker", "Keine", "Aucun", "Non-decision maker"],
        None: ["", "Recommend", "Influence the final decision", "Beratend", "Prescripteur", "Other"],
    }
    words = {word: answer for answer, words in expected.items() for word in words}
    assert dict(zip(words, read(under(heading, words))["has_buying_authority"], strict=True)) == words
