"""The data folder and its settings file."""

import pytest

from badgelink.app.cli import main
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.editions import find_editions, stray_files
from badgelink.assets.intake.reader import read_edition
from badgelink.assets.settings import Settings, load_settings

LIST = "ID,Name\n1,Ann Lee\n"


def write(folder, *names, text=LIST):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_editions_are_found_and_every_other_file_is_named(tmp_path):
    strays = ["expo/2023/registrations.xls", "expo/old/registrations.csv", "list.csv"]
    write(
        tmp_path,
        "expo/2024/Registrations.CSV",
        "expo/2025 spring/registrations.csv",
        "badgelink.toml",
        ".git/x",
        *strays,
    )
    editions = find_editions(tmp_path)
    assert [edition.key for edition in editions] == ["expo/2024", "expo/2025 spring"]
    assert stray_files(tmp_path) == strays
    assert [read_edition(e, Settings()).raw_registrations["registration_id"].to_pylist() for e in editions] == [
        ["1"]
    ] * 2


def test_lock_files_are_ignored_and_unread_files_have_a_reason(read):
    litter = ["~$registrations.xlsx", "scans/~$acme.xlsx", "scans/._acme.csv", ".~lock.registrations.csv#", "Thumbs.db"]
    result = read(dict.fromkeys(["registrations.csv", "speakers.csv", "scans/acme.xls", *litter], LIST))
    notes = {file["source_file"].removeprefix("expo/2025/"): file["note"] for file in result.files}
    assert list(notes) == ["registrations.csv", "scans/acme.xls", "speakers.csv"]
    assert ".xlsx" in notes["scans/acme.xls"]
    assert "another kind of list" in notes["speakers.csv"]


OTHER, BUDGET = "Name,Company\nBo Ek,Acme\n", "Item,Cost\nCarpet,900\n"


@pytest.mark.parametrize(
    ("exports", "others"),
    [
        ({"Attendee Report.csv": LIST}, {"budget.csv": BUDGET, "vips.csv": OTHER, "Visitor opt-outs.csv": LIST}),
        ({"Teilnehmerliste.csv": LIST, "registrations.csv": OTHER}, {"visitor numbers.csv": BUDGET}),
        ({"registrations.csv": LIST, "day 2.csv": LIST}, {"Invitations.csv": LIST, "old/visitors.csv": LIST}),
        ({"export_8841.csv": LIST, "CompressorExpo.csv": LIST}, {"budget.csv": BUDGET, "empty.csv": ""}),
        ({"registrations of speakers.csv": LIST}, {"press.csv": LIST, "acme_leads.csv": LIST}),
        ({}, {"a.csv": LIST, "b.csv": OTHER}),
    ],
)
def test_an_export_is_read_whatever_it_is_called_and_other_lists_are_not(read, exports, others):
    files = {file["source_file"].removeprefix("expo/2025/"): file for file in read(exports | others).files}
    assert {name for name, file in files.items() if file["rows_read"]} == exports.keys()
    assert all(files[name]["kind"] == "other" and files[name]["note"].startswith("Not read: ") for name in others)


def test_a_list_that_is_only_presumed_to_be_the_export_says_so(read):
    assert "Read as registrations" in read({"export_8841.csv": LIST}).notes
    assert not read({"Attendee Report.csv": LIST}).notes


def test_a_folder_that_is_laid_out_otherwise_is_told_where_each_file_goes(tmp_path, capsys):
    places = {
        "FoodFair_2024_attendees.csv": "foodfair/2024/FoodFair_2024_attendees.csv",
        "2025/packshow/registrations.csv": "packshow/2025/registrations.csv",
        "2025/packshow/scans/acme.csv": "packshow/2025/scans/acme.csv",
        "Visitor list.xlsx": "<show>/<year>/Visitor list.xlsx",
        "speakers 2024.csv": "nowhere, unless its people registered",
    }
    write(tmp_path, *places, "notes.txt")
    assert main(["run", str(tmp_path), "--warehouse", str(tmp_path / "warehouse")]) == 1
    lines = (line.split("->") for line in capsys.readouterr().err.splitlines() if "->" in line)
    assert {file.strip(): place.strip() for file, place in lines} == places


def test_the_fingerprint_follows_the_files(tmp_path):
    write(tmp_path, "expo/2025/registrations.csv")
    before = find_editions(tmp_path)[0].fingerprint
    write(tmp_path, "expo/2025/~$registrations.xlsx")
    assert find_editions(tmp_path)[0].fingerprint == before
    write(tmp_path, "expo/2025/registrations.csv", text=LIST + "2,Bo Ek\n")
    assert find_editions(tmp_path)[0].fingerprint != before


def test_a_missing_folder_is_a_message(tmp_path):
    with pytest.raises(BadgelinkError, match="is not a folder"):
        find_editions(tmp_path / "none")


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[modle]", "modle is not a setting"),
        ("[model]\nmerge = 0.5", "model.merge is not a setting"),
        ("[model]\nmerge_at = 90", "model.merge_at"),
        ('[model]\nmerge_at = "0.9"', "without quotes"),
        ("[model]\nmerge_at = 0.5\nreview_at = 0.6", "must not be above merge_at"),
        ('[columns]\nsurname = "Family"', "'surname' is not a field"),
        ("[columns]\nemail = 3", "needs a heading in quotes"),
        ('[columns.exp]\nemail = "Post"', "names 'exp'"),
        ('[columns.expo.2024]\nemail = "Post"', "names '2024'"),
        ('[extra]\nBorn = "day"', "'identifier', 'date', 'text' or 'category'"),
        ('[schedule]\ntimezone = "Berlin"', "not a time zone"),
        ("[model", "not valid TOML"),
    ],
)
def test_a_wrong_setting_names_itself(read, toml, message):
    with pytest.raises(BadgelinkError, match=r"badgelink\.toml") as refusal:
        read(LIST, toml)
    assert message in str(refusal.value)


def test_settings_saved_by_notepad_are_read_and_survive_json(tmp_path):
    write(tmp_path, "badgelink.toml", text='\ufeff[model]\r\nmerge_at = 1\r\n[extra]\r\n"Né le" = "date"\r\n')
    settings = load_settings(tmp_path)
    assert (settings.model.merge_at, settings.extra) == (1, {"Né le": "date"})
    assert Settings.model_validate_json(settings.model_dump_json()) == settings


def test_the_command_lines_cut_off_pulls_the_review_cut_off_down():
    model = Settings().merging_at(0.1).model
    assert (model.merge_at, model.review_at) == (0.1, 0.1)
    with pytest.raises(BadgelinkError, match="not a probability"):
        Settings().merging_at(float("nan"))
