import csv
import os
from collections import Counter

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from badgelink.app.cli import main
from badgelink.app.lists.deduping import dedupe
from badgelink.app.lists.results import beside, stacked, write

HEADINGS = ["Name", "E-Mail", "Firma", "Mobile", "Note", "Note", "person_id"]
ROWS = [
    ["Odile Varnhagen", "odile.varnhagen@quellmark.example", "Quellmark", "+49 171 5550101", "=1+1", "a", "007"],
    ["Tomas Brekke", "tb@norvane.example", "Norvane AS", "", "two\nlines", "#N/A", ""],
    ["", "", "", "", "call back", "", ""],
    ["Varnhagen, Odile ", "Odile.Varnhagen@quellmark.example", "Quellmark GmbH", "", "", "", ""],
    ["Ines Brekke", "ib@norvane.example", "Norvane AS", "", "", "", ""],
    ["Tomas Brekke", "tb@norvane.example", "Norvane AS", "", "two\nlines", "#N/A", ""],
]


def save(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def load(path, **dialect):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file, **dialect))


def test_a_short_list_comes_back_as_it_was_with_its_people_and_nothing_else_is_left(badgelink, tmp_path):
    save(tmp_path / "list.csv", [["Visitors, spring"], [], HEADINGS, *ROWS], delimiter=";")
    elsewhere = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME"), str(tmp_path))
    done = badgelink("dedupe", "list.csv", "--to", "clean.xlsx", cwd=tmp_path, env=os.environ | elsewhere)

    assert {path.name for path in tmp_path.rglob("*")} == {"list.csv", "clean.xlsx"}
    assert "6  rows\n3  people\n2  duplicates" in done.stdout
    assert "1 row left without a person" in done.stdout
    assert "Brekke" not in done.stdout
    book = openpyxl.load_workbook(tmp_path / "clean.xlsx")
    assert book.sheetnames == ["Rows", "People", "Doubtful pairs"]
    headings, *rows = ([cell or "" for cell in row] for row in book["Rows"].values)
    assert headings == [*HEADINGS[:-1], "original_person_id", "person_id"]
    assert [row[:-1] for row in rows] == ROWS
    assert [row[-1] for row in rows] == ["D000001", "D000002", "", "D000001", "D000003", "D000002"]
    assert book["Rows"]["E2"].data_type == "s"
    assert [row[:4] for row in book["People"].values][1:3] == [
        ("D000001", 2, "Odile", "Varnhagen"),
        ("D000002", 2, "Tomas", "Brekke"),
    ]


def test_several_files_are_linked_about_as_well_as_a_run_links_them(portfolio):
    files = sorted(portfolio.data.glob("*/*/registrations.csv"))
    result = dedupe(*files)

    truth = {tuple(row[:3]): row[3] for row in load(portfolio.truth / "registrations.csv")}
    rows = result.rows.to_pylist()
    found = [(row["person_id"], truth[*row["source_file"].split("/")[-3:-1], row["Registration ID"]]) for row in rows]

    def pairs(labels):
        return sum(count * (count - 1) for count in Counter(labels).values())

    assert len(rows) == len(truth) - 1
    assert pairs(found) / pairs(ours for ours, _ in found) > 0.99
    assert pairs(found) / pairs(true for _, true in found) > 0.93
    assert result.people["person_id"].to_pylist() == list(dict.fromkeys(ours for ours, _ in found))
    doubts = result.doubtful_pairs.to_pylist()
    assert doubts
    assert all(pair["one_person_id"] != pair["other_person_id"] for pair in doubts)


def test_settings_beside_the_list_name_its_columns_and_one_row_is_enough(tmp_path, capsys):
    words = ["dedupe", str(save(tmp_path / "a.csv", [["Wer"], ["Ana Lima"]])), "--to", str(tmp_path / "b.csv")]
    assert main(words) == 1
    assert "badgelink.toml under [columns]," in capsys.readouterr().err
    (tmp_path / "badgelink.toml").write_text('[columns]\nfull_name = "Wer"')
    assert main(words) == 0
    assert load(tmp_path / "b.csv") == [["Wer", "person_id"], ["Ana Lima", "D000001"]]


@pytest.mark.parametrize(
    ("text", "source", "to", "problem"),
    [
        ("Name\nAna Lima\n", "a.csv", "a.csv", "never overwritten"),
        ("Name\nAna Lima\n", "a.csv", "link.csv", "never overwritten"),
        ("Name\nAna Lima\n", "a.csv", "out.pdf", "ends in .csv"),
        ("Name\nAna Lima\n", "missing.csv", "out.csv", "is not a file"),
        ("Name,Email,Company\n", "a.csv", "out.csv", "No row has a name"),
        ("Name,Email,Company\nAna Lima,a@b.example,Lima, Sons\n", "a.csv", "out.csv", "line 2: more cells"),
    ],
)
def test_what_cannot_be_done_is_refused_and_changes_nothing(tmp_path, capsys, text, source, to, problem):
    (tmp_path / "a.csv").write_text(text)
    (tmp_path / "link.csv").symlink_to("a.csv")
    assert main(["dedupe", str(tmp_path / source), "--to", str(tmp_path / to)]) == 1
    assert problem in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.csv": text, "link.csv": text}


def test_the_ending_chooses_the_format_and_only_what_could_run_is_guarded(tmp_path):
    cells = ["+44 (0)20 7946-0000", "-3.5", "=1+1", "+1+cmd|' /c calc'!A0", "@x"]
    for name in ("a.csv", "a.tsv", "a.parquet"):
        write({"Rows": pa.table({"x": cells, "y": cells})}, tmp_path / name, ())
    guarded = [[cell, cell] for cell in (*cells[:2], *(f"'{cell}" for cell in cells[2:]))]
    assert load(tmp_path / "a.csv")[1:] == load(tmp_path / "a.tsv", delimiter="\t")[1:] == guarded
    assert pq.read_table(tmp_path / "a.parquet")["x"].to_pylist() == cells


def test_lists_with_different_columns_lose_none():
    one, other = pa.table([["a"], [1], ["b"]], names=["x", "y", "x"]), pa.table({"y": ["c"], "original_x": [True]})
    table = stacked([one, other])
    assert [column.to_pylist() for column in table.columns] == [["a", None], ["1", "c"], ["b", None], [None, True]]
    assert beside(other, pa.table({"y": [1]})).column_names == ["original_y", "original_x", "y"]
