"""A file that cannot be trusted is refused, by its name and with a remedy, and without quoting anyone."""

import io
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake import limits
from badgelink.assets.intake.sheets import read_sheet
from tests.intake.saving import as_csv, as_parquet, as_xlsx, listing

ROWS = listing("registrations")
SAVED = {"csv": as_csv(ROWS).encode(), "xlsx": as_xlsx(ROWS), "parquet": as_parquet(ROWS)}
WIDE = [["Name", *map(str, range(limits.COLUMNS))], ["Ann"] * (limits.COLUMNS + 1)]
LONG = [["Name", "Notes"], ["Bo", ""], ["Ann", "x" * (limits.CELL_CHARACTERS + 1)]]


def with_stray_cell(cell, declared):
    """The sheet declares the size that is given, whatever it holds."""
    book = openpyxl.Workbook()
    book.active["A1"], book.active[cell] = "Name", "x"
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as honest, zipfile.ZipFile(changed := io.BytesIO(), "w") as archive:
        for name in honest.namelist():
            archive.writestr(name, re.sub(b"<dimension [^>]*>", declared, honest.read(name)))
    return changed.getvalue()


REFUSED = {
    "empty.csv": (b"", "is empty"),
    "blank.csv": ("\n \n", "is empty"),
    "empty.xlsx": (as_xlsx([]), "is empty"),
    "no-headings.csv": ("Ann,Lee\nBo,Ek\n", "no column that is known to hold the attendee's name"),
    "buyer-only.csv": ("Order Name,Order Email\nAnn Lee,a@x.example\n", "attendee's name"),
    "cut-in-a-row.csv": ("Name,Email,City\nBo,,York\nAnn,an", "line 3: the file ends in the middle of a row"),
    "cut-in-quotes.csv": ('Name,City\nBo,York\nAnn,"Hu', "line 3: a quotation mark"),
    "open-quote.csv": ('Name,City\nAnn,"York\nBo,Hull\n', "line 2: a quotation mark"),
    "quote-closed-by-another-row.csv": ('Name,City\n"Ann,York\n"Ek, Bo",Hull\n', "line 2: a quotation mark"),
    "open-quote-past-the-headings.csv": ('Name,City\nAnn,York,"\nBo,Hull\n', "line 2: a quotation mark"),
    "open-quote-in-a-large-file.csv": ('Name,City\nAnn,"York\n' + "Bo,Hull\n" * 400_000, "line 2: a quotation mark"),
    "cut-in-a-letter.csv": ("Name\nZoë\nAnné".encode()[:-1], "not text in UTF-8"),
    "cut-utf-16.csv": ("Name\nAnn".encode("utf-16")[:-1], "is damaged"),
    "zero-filled.csv": (SAVED["csv"] + b"\0" * 64, "is damaged"),
    "workbook.csv": (SAVED["xlsx"], "end its name with .xlsx"),
    "headings-change.csv": ("Name,City\nAnn,York\nCity,Name\nHull,Bo\n", "line 3: the headings come again"),
    "text.xlsx": (SAVED["csv"], "not an xlsx workbook"),
    "cut.xlsx": (SAVED["xlsx"][:-200], "cut off"),
    "two-lists.xlsx": (as_xlsx(ROWS, ROWS[:2]), "'Sheet1', 'Sheet2'. Hide"),
    "stray-cell.xlsx": (with_stray_cell("XFD7000", b'<dimension ref="A1:XFD7000"/>'), "stray cells"),
    "undeclared-stray-cell.xlsx": (with_stray_cell("XFD7000", b""), "stray cells"),
    "belied-stray-cell.xlsx": (with_stray_cell("DZ900000", b'<dimension ref="A1:B2"/>'), "stray cells"),
    "cut.parquet": (SAVED["parquet"][:-20], "cut off"),
    "wide.csv": (as_csv(WIDE), "2,001 columns"),
    "wide.xlsx": (as_xlsx(WIDE), "2,001 columns"),
    "wide.parquet": (as_parquet(WIDE), "2,001 columns"),
    "long-cell.csv": (as_csv(LONG), "line 3: a cell is longer"),
    "long-cell.parquet": (as_parquet(LONG), "line 3: a cell is longer"),
    "long-row.csv": ("Name,Notes\nAnn," + "x" * 3 * limits.ROW_BYTES + "\nBo,\n", "past the limit"),
    "long-headings.csv": ("Name," + "x" * limits.HEADER_BYTES + "\nAnn,\n", "headings do not end"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_bad_file_names_itself_and_the_cause(read, fault):
    content, cause = REFUSED[fault]
    with pytest.raises(BadgelinkError) as refusal:
        read({f"registrations-{fault}": content})
    message = str(refusal.value)
    assert f"registrations-{fault}" in message
    assert cause in message
    assert "Ann" not in message


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    path = tmp_path / "sparse.csv"
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(BadgelinkError, match="Split it"):
        read_sheet(path)


def test_a_workbook_is_measured_unpacked(read, monkeypatch):
    unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(SAVED["xlsx"])).infolist())
    assert len(SAVED["xlsx"]) < unpacked - 1
    monkeypatch.setattr(limits, "FILE_BYTES", unpacked - 1)
    with pytest.raises(BadgelinkError, match="Split it"):
        read({"registrations.xlsx": SAVED["xlsx"]})


def test_a_cell_at_the_limit_is_read_but_is_no_value(read):
    result = read(as_csv([["Name", "Company"], ["Ann", "é" * limits.CELL_CHARACTERS]]))
    assert (result["full_name"], result["company"]) == (["Ann"], [None])


@pytest.mark.parametrize("files", ["Name,Email", "Name,Email\n\n", {"registrations.xlsx": as_xlsx(ROWS[:1])}])
def test_headings_alone_give_no_rows_and_a_note(read, files):
    result = read(files, '[extra]\nBorn = "date"')
    assert (result.rows, result.notes) == ([], "It has headings and no rows.")


@settings(max_examples=150)
@given(st.sampled_from(list(SAVED)), st.floats(0, 1), st.binary(max_size=3), st.booleans())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(read, suffix, share, noise, is_cut):
    at = int(share * len(SAVED[suffix]))
    content = SAVED[suffix][:at] + noise + (b"" if is_cut else SAVED[suffix][at + len(noise) :])
    try:
        assert read({f"registrations.{suffix}": content}).files[0]["rows_read"] <= 5
    except BadgelinkError as refusal:
        assert f"registrations.{suffix}" in str(refusal)
