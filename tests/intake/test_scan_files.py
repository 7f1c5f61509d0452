"""Whose scans a file holds, and what else is read from it."""

import json
from datetime import time

import pytest

from tests.intake.saving import as_xlsx

QUICK = "Name\nAnn Lee\nBo Ek\nCy Oh\n"


def by_exhibitor(result):
    return {name: [row["full_name"] for row in result.rows if row["exhibitor"] == name] for name in result["exhibitor"]}


@pytest.mark.parametrize("other", ["Quick Copy", "Quick (2)", "QUICK"])
@pytest.mark.parametrize("rows", ["Name\nDi Fox\n", "Name\nAnn Lee\n", "Name\nAnn Lee\nBo Ek\nDi Fox\n"])
def test_files_with_like_names_and_other_rows_are_two_exhibitors(read, other, rows):
    files = {"scans/Quick.csv": QUICK, f"scans/{other}.tsv": rows}
    result = read(files)
    assert set(result["exhibitor"]) == {"Quick", other}
    assert "another exhibitor's" in result.notes
    assert set(read(files, f'[exhibitors]\n"{other}" = "Quick"')["exhibitor"]) == {"Quick"}


def test_a_later_download_of_one_list_is_one_exhibitors(read):
    result = read({"scans/Quick.csv": QUICK, "scans/Quick Copy.csv": QUICK + "Di Fox\n"})
    assert (result["exhibitor"], result.notes) == (["Quick"] * 4, "")


@pytest.mark.parametrize("heading", ["Exhibitor Name", "Exhibiting Company", "Aussteller", "ExhibitorID", "Booth #"])
def test_a_file_of_all_exhibitors_is_split_by_their_column_and_not_by_the_visitors_company(read, heading):
    rows = "1,Ann Lee,Zeta,A1\n1,Bo Ek,Zeta,B2\n2,Ann Lee,Yew,B2\n3,Cy Oh,Yew,\n"
    result = read({"scans/all.csv": f"Scan ID,Name,Company,{heading}\n{rows}"})
    assert by_exhibitor(result) == {"A1": ["Ann Lee"], "B2": ["Bo Ek", "Ann Lee"]}
    assert (result["company"], result["scan_id"]) == (["Zeta", "Zeta", "Yew"], ["1", "1", "2"])
    assert result.reasons == {5: "names no exhibitor, in a file of several"}


def test_namesakes_among_exhibitors_are_told_apart_by_their_ids(read):
    result = read({"scans/all.csv": "Name,Exhibitor,Exhibitor ID\nAnn Lee,Apex,1\nBo Ek,Apex,2\nCy Oh,Bolt,3\n"})
    assert result["exhibitor"] == ["Apex 1", "Apex 2", "Bolt"]


@pytest.mark.parametrize(
    "columns", ["Exhibitor,Booth\nAnn Lee,Acme Ltd,A1\nBo Ek,Acme Ltd,A2", "Exhibitor\nAnn Lee,Yes\nBo Ek,No"]
)
def test_one_exhibitors_file_keeps_its_name(read, columns):
    assert read({"scans/acme.csv": f"Name,{columns}\n"})["exhibitor"] == ["acme", "acme"]


def test_the_settings_name_the_exhibitors_column_or_turn_it_off(read):
    files = {"scans/all.csv": "Name,Client,Booth\nAnn Lee,Apex,1\nBo Ek,Bolt,2\n"}
    assert read(files, '[columns]\nexhibitor = "Client"')["exhibitor"] == ["Apex", "Bolt"]
    assert read(files, '[columns]\nexhibitor = ""')["exhibitor"] == ["all", "all"]


@pytest.mark.parametrize(("heading", "field"), [("Badge ID", "badge_id"), ("Registration ID", "registration_id")])
def test_a_scan_needs_no_name(read, heading, field):
    result = read({"scans/acme.csv": f"{heading},Rating\n501,Hot\n502,\n,Cold\nTotal,3\n"})
    assert (result[field], list(result.reasons)) == (["501", "502"], [4, 5])
    assert read({"scans/acme.csv": f"{heading}\n502\n"})["scan_id"] == result["scan_id"][1:]


def test_the_exhibitors_own_cells_are_kept_under_their_headings(read):
    result = read({"scans/acme.csv": 'Name,Rating,Notes,Notes,\nAnn Lee,Hot,"Say ""hi""",é,7\nBo Ek,,,,\n'})
    assert json.loads(result["own_columns"][0]) == {
        "Rating": "Hot",
        "Notes": 'Say "hi"',
        "Notes (4)": "é",
        "Column (5)": "7",
    }
    assert result["own_columns"][1] is None


@pytest.mark.parametrize(
    "files",
    [
        {"scans/acme.xlsx": as_xlsx([["Name", "Scan Time"], ["Ann Lee", time(10, 30)]])},
        {"scans/acme.csv": "Name,Scan Time\nAnn Lee,10:30:00\n"},
        {"scans/acme.csv": "Name,Scan Time\nAnn Lee,30/12/1899 10:30:00\n"},
    ],
)
def test_a_time_with_no_date_is_no_date_and_goes_back_as_a_time(read, files):
    result = read(files)
    assert (result["scanned_at"], result["own_columns"]) == ([None], ['{"Scan Time": "10:30:00"}'])
