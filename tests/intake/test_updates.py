"""An old export left beside its update."""

import os
from datetime import datetime

import pytest

from badgelink.assets.intake.editions import find_editions
from badgelink.assets.intake.reader import read_edition
from badgelink.assets.settings import Settings
from tests.intake.conftest import Result

TOP = "ID,Name,Email,City,Status,Consent,Registered At\n"
ANN, BO = "1,Ann Lee,ann@x.example,York,{},Yes,2025-01-01\n", "2,Bo Ek,bo@x.example,{},{},Yes,2025-01-02\n"
OLD = TOP + ANN.format("Confirmed") + BO.format("Hull", "Cancelled")
NEW = TOP + ANN.format("Cancelled") + BO.format("Leeds", "Confirmed")
LATE = "3,Cy Oh,cy@x.example,Bath,Confirmed,Yes,2025-02-01\n"
DAY = 86_400


@pytest.fixture
def saved(tmp_path):
    """`saved(a=(text, day), b=...)` reads registrations-a.csv, saved on that day, and so on."""

    def saved(folder="registrations-", **files):
        for name, (text, day) in files.items():
            path = tmp_path / "expo" / "2025" / f"{folder}{name}.csv"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            os.utime(path, (day * DAY, day * DAY))
        result = Result(read_edition(find_editions(tmp_path)[0], Settings()))
        result.rows.sort(key=lambda row: row["full_name"])
        return result

    return saved


@pytest.mark.parametrize(
    "files",
    [
        {"a": (NEW, 2), "b": (OLD, 1)},
        {"a": (OLD, 1), "b": (NEW, 2)},
        {"a": (NEW + LATE, 1), "b": (OLD, 1)},
        {"20250301": (NEW, 1), "20250214": (OLD, 2)},
        {"a": (NEW, 1), "b": (OLD, 2), "c": (NEW, 3)},
    ],
    ids=["saved later", "saved later, named later", "has later rows", "dated in its name", "three versions"],
)
def test_the_newer_file_speaks(saved, files):
    result = saved(**files)
    assert result["registration_id"][:2] == ["1", "2"]
    assert (result["is_cancelled"][:2], result["city"][:2]) == ([True, False], ["York", "Leeds"])
    assert all(row["reason"].startswith("replaced by a row of") for row in result.rejected)
    assert "is newer" in result.notes and "cannot be told" not in result.notes


@pytest.mark.parametrize(
    "files",
    [{"a": (NEW, 1), "b": (OLD, 1)}, {"a": (OLD, 1), "b": (NEW, 1)}, {"a": (NEW + LATE, 1), "b": (OLD, 2)}],
    ids=["no sign", "no sign, other way", "signs disagree"],
)
def test_where_the_newer_cannot_be_told_a_cancellation_in_either_stands(saved, files):
    result = saved(**files)
    assert result["is_cancelled"][:2] == [True, True]
    assert "cannot be told" in result.notes


def test_a_short_list_of_changes_is_not_taken_for_an_old_export_and_erases_no_column(saved):
    result = saved(a=(OLD + LATE, 1), b=("ID,Name,Status,Registered At\n2,Bo Ek,Confirmed,2025-01-02\n", 2))
    assert (result["is_cancelled"], result["city"]) == ([False] * 3, ["York", "Hull", "Bath"])
    assert result["has_consent"] == [True] * 3


def test_a_corrected_name_or_email_is_the_same_person_and_a_stranger_with_the_id_is_not(saved):
    update = "ID,Name,Email\n1,Anne Leigh,ann@x.example\n2,BO EK,ek@y.example\n3,Di Fox,di@x.example\n"
    assert saved(a=(OLD + LATE, 1), b=(update, 2))["full_name"] == ["Anne Leigh", "BO EK", "Cy Oh", "Di Fox"]


def test_rows_without_ids_are_known_by_their_details(saved):
    old, new = (f"Name,Status\nAnn Lee,{status}\nGuest,Paid\nGuest,Paid\n" for status in ("Paid", "Cancelled"))
    assert saved(a=(old, 1), b=(new, 2))["is_cancelled"] == [True, False, False]


def test_a_refusal_on_a_replaced_row_stands_until_a_yes_is_dated_later(saved):
    top = "ID,Name,Consent,Newsletter,Consent date\n"
    old = top + "1,A,No,No,\n2,B,No,,\n3,C,No,,2025-01-01\n4,D,Yes,Yes,\n5,E,Sure,,\n6,F,Sure,,\n7,G,No,,2025-03-01\n"
    new = top + "1,A,Yes,Yes,\n2,B,,,\n3,C,Yes,,2025-02-01\n4,D,No,No,\n5,E,Yes,,\n6,F,,,\n7,G,Yes,,2025-02-01\n"
    result = saved(**{"20250301": (old, 1), "20250401": (new, 2)})
    assert result["has_consent"] == [False, False, True, False, True, False, False]
    assert result["has_marketing_consent"][:4] == [False, None, None, False]
    assert result["answered_at"][6] == datetime(2025, 3, 1)


def test_an_exhibitors_later_notes_replace_the_earlier(saved):
    scans = "Name,Scanned At,Notes\nAnn Lee,2025-05-12 10:00,{}\nBo Ek,2025-05-12 10:05,\n"
    result = saved("scans/acme", **{"": (scans.format("to call"), 1), " (1)": (scans.format("won"), 2)})
    assert (result["exhibitor"], result["own_columns"]) == (["acme"] * 2, ['{"Notes": "won"}', None])
