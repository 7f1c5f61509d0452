import csv
from datetime import datetime

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.files import replacing
from badgelink.assets.reports import sheets
from badgelink.assets.text import aligned, percent, printable

awkward = st.lists(st.text('=+-@ \t\n",;aé李1{}', min_size=1, max_size=6), min_size=1, max_size=8)


@settings(max_examples=50)
@given(awkward)
def test_no_csv_cell_starts_a_formula_and_all_read_back(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "awkward.csv"
    sheets.write_sheet(pa.table({"=heading": texts}), path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert [cell.removeprefix("'") for cell in cells] == ["=heading", *texts]


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    texts = ["=1+1", "{=A1}", "01234", "12E345", "https://a.example", "<r>Ann</r>", "<r><t>x</t></r>", "_x0041_"]
    at = datetime(2026, 2, 14, 9, 30)
    table = pa.table({"text": texts, "number": [-1.5] * 8, "at": [at] * 8, "list": [["a", "b"]] * 8})
    sheets.write_sheet(table, tmp_path / "new/book.xlsx")
    _, *rows = openpyxl.load_workbook(tmp_path / "new/book.xlsx").active.iter_rows()
    assert [openpyxl.utils.escape.unescape(row[0].value) for row in rows] == texts
    assert {(row[0].data_type, row[0].hyperlink) for row in rows} == {("s", None)}
    assert [cell.value for cell in rows[0][1:]] == [-1.5, at, "a; b"]


def test_rows_past_a_sheets_limit_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "ROWS_PER_SHEET", 2)
    sheets.write_workbook({"People": pa.table({"n": [1, 2, 3]})}, tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert {sheet.title: [n for (n,) in sheet.values] for sheet in book} == {
        "People": ["n", 1, 2],
        "People 2": ["n", 3],
    }


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(BadgelinkError, match=r"\.csv or \.xlsx"):
        sheets.write_sheet(pa.table({"n": [1]}), tmp_path / "book.ods")


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "report.html"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError("the disk is full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_terminal_gets_no_commands_from_a_name():
    assert printable("Ann\x1b[2J\u202e\nLee") == "Ann [2J  Lee"


def test_columns_line_up_in_wide_scripts():
    assert aligned([("王伟", 1), ("Wang", 22)], "<>", indent="") == "王伟   1\nWang  22"


@pytest.mark.parametrize(
    ("share", "text"), [(1, "100%"), (0.9999, "over 99.9%"), (0.257, "25.7%"), (1e-9, "under 0.1%")]
)
def test_a_doubt_is_never_rounded_to_a_certainty(share, text):
    assert percent(share) == text
