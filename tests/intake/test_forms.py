"""Every ordinary form of a file gives the rows of the clean file."""

import codecs
import csv
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.sheets import read_sheet
from tests.intake.saving import as_csv, as_parquet, as_xlsx, listing

TITLE = [["Visitor list; Expo, 2025"], ["Name", "Expo"], []]
TOTAL = ["", "", "Total", "3"]


def each_cell(rows, change):
    return [[change(cell) for cell in row] for row in rows]


FORMS = {
    "semicolons.csv": lambda rows: as_csv(rows, delimiter=";"),
    "tabs.csv": lambda rows: as_csv(rows, delimiter="\t"),
    "tabs.tsv": lambda rows: as_csv(rows, delimiter="\t"),
    "bars.csv": lambda rows: as_csv(rows, delimiter="|"),
    "sep-line.csv": lambda rows: "sep=;\r\n" + as_csv(rows, delimiter=";"),
    "all-quoted.CSV": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL),
    "crlf.csv": lambda rows: as_csv(rows, lineterminator="\r\n"),
    "cr.csv": lambda rows: as_csv(rows, lineterminator="\r"),
    "cr-crlf.csv": lambda rows: as_csv(rows, lineterminator="\r\r\n"),
    "no-last-break.csv": lambda rows: as_csv(rows).rstrip(),
    "bom.csv": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "utf-16.csv": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "utf-16-be.csv": lambda rows: codecs.BOM_UTF16_BE + as_csv(rows).encode("utf-16-be"),
    "utf-16-no-bom.csv": lambda rows: as_csv(rows).encode("utf-16-le"),
    "windows-1252.csv": lambda rows: as_csv(rows, delimiter=";").encode("cp1252"),
    "title.csv": lambda rows: as_csv(TITLE + rows),
    "title-semicolons.csv": lambda rows: as_csv(TITLE + rows, delimiter=";"),
    "empty-rows.csv": lambda rows: as_csv([[], *rows[:2], [], [""] * 9, [" "], *rows[2:], []]),
    "total.csv": lambda rows: as_csv([*rows, TOTAL]).rstrip(),
    "subtotal.csv": lambda rows: as_csv([*rows[:2], TOTAL, *[[]] * 9, *rows[2:]]),
    "footer.csv": lambda rows: as_csv([*rows, [], ["Exported on 3 May", " by the help desk"]]).rstrip(),
    "line-breaks.csv": lambda rows: as_csv(each_cell(rows, lambda cell: cell.replace(" ", "\r\n"))),
    "padding.csv": lambda rows: as_csv(each_cell(rows, lambda cell: f" {cell}\u00a0")),
    "text-formulas.csv": lambda rows: as_csv(each_cell(rows, lambda cell: f'="{cell}"' if cell.isdigit() else cell)),
    "apostrophes.csv": lambda rows: as_csv(each_cell(rows, lambda cell: "'" * cell.startswith(("+", "0")) + cell)),
    "trailing-separators.csv": lambda rows: as_csv([rows[0], *([*row, ""] for row in rows[1:])]),
    "short-rows.csv": lambda rows: as_csv(rows).replace(",\n", "\n"),
    "joined-files.csv": lambda rows: as_csv(rows[:2]) + "\ufeff" + as_csv([rows[0], *rows[2:]]),
    "reversed.csv": lambda rows: as_csv([row[::-1] for row in [rows[0], *rows[:0:-1]]]),
    "shouting.csv": lambda rows: as_csv([[cell.upper().replace(" ", "_") for cell in rows[0]], *rows[1:]]),
    "plain.xlsx": as_xlsx,
    "second-sheet.xlsx": lambda rows: as_xlsx([*TITLE, ["Venue", "Hall 3"]], [], rows),
    "hidden-copy.xlsx": lambda rows: as_xlsx(rows[:2], rows, hidden=[1]),
    "title-and-total.xlsx": lambda rows: as_xlsx([["", *row] for row in [[], *TITLE, *rows, [], TOTAL]]),
    "plain.parquet": as_parquet,
}


@pytest.mark.parametrize("kind", ["registrations", "scans"])
@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_rows_of_the_clean_file(read, form, kind):
    stem = "scans/acme" if kind == "scans" else kind
    clean = read({f"{stem}.csv": as_csv(listing(kind))})
    assert len(clean.rows) == 3
    assert read({f"{stem}.{form.split('.')[1]}": FORMS[form](listing(kind))}).content == clean.content


def test_the_clean_file_keeps_its_values_as_text(read):
    result = read(as_csv(listing("registrations")))
    assert result["registration_id"] == ["12E345", "R2", "R3"]
    assert result["postcode"] == ["01234", "LS1 4AB", "75001"]
    assert result["last_name"] == ["Müller", "O’Neil", "Null"]
    assert result["company"] == ["Acme, Inc", 'The "Bolt"; Ltd', "NA"]
    assert result["email"][1] is None
    assert result.notes == ""


def test_a_space_may_follow_the_separator(read):
    result = read('"Name", "Company"\n"Ann Lee", "Acme, Inc"\n"Bo Ek", "Bolt"\n')
    assert result["company"] == ["Acme, Inc", "Bolt"]


CODE_PAGES = {
    "Windows-1250": ["Michał Żółtowski", "Bożena Świątek", "Paweł Dąbrowski"],
    "Windows-1251": ["Ольга Смирнова", "Дмитрий Волков"],
    "Windows-1252": ["Inês Conceição", "Søren Ångström", "Éloïse D’Arcy", "Jürgen Weiß", "Iñaki Muñoz"],
    "Windows-1254": ["Çağla Işık", "Barış Doğan", "Gülşen Yılmaz"],
    "Windows-1257": ["Līga Kalniņa", "Mārtiņš Ozoliņš", "Rūta Žukauskienė"],
    "gb18030": ["张秀英", "刘建国", "陈晓明"],
    "cp932": ["佐藤 さくら", "鈴木 一郎"],
}


@pytest.mark.parametrize("encoding", CODE_PAGES)
def test_a_code_page_is_read_and_named_though_most_of_the_list_is_plain(read, encoding):
    names = [f"Henry Smith the {number}th" for number in range(10_000)] + CODE_PAGES[encoding]
    result = read("\n".join(["Name", *names]).encode(encoding))
    assert result["full_name"] == names
    assert f"read as {encoding}" in result.notes


@pytest.mark.parametrize(
    "toml", ['encoding = "cp1252"', '[encoding]\nexpo = "cp1250"\n"expo/2025" = "cp1252"\nex = "cp1251"']
)
def test_the_setting_gives_the_code_page_and_leaves_unicode_alone(read, toml):
    files = {"registrations.csv": "Name\nŒuvray".encode("cp1252"), "registrations-2.csv": "Name\nŁucja"}
    assert read(files, toml)["full_name"] == ["Œuvray", "Łucja"]


def test_an_unknown_encoding_is_refused(read):
    with pytest.raises(BadgelinkError, match="'klingon' is not an encoding"):
        read("Name\nAnn", 'encoding = "klingon"')


def test_names_in_every_script_survive(read):
    names = ["王伟", "Иван Петров", "محمد علي", "김민준", "Nguyễn Thị Hà", "प्रिया", "'t Hart"]
    assert read("\n".join(["Name", *names]))["full_name"] == names


def test_a_lone_column_keeps_the_comma_of_last_first(read):
    assert read('Name\nLee, Ann\n"Ek, Bo"\n')["full_name"] == ["Lee, Ann", "Ek, Bo"]


@pytest.mark.parametrize(("suffix", "save"), [("xlsx", as_xlsx), ("parquet", as_parquet)])
def test_typed_cells_read_as_their_text(read, suffix, save):
    rows = [
        ["ID", "Name", "Phone", "Consent", "Registered At", "Born"],
        [7, "Ann Lee", 447700900123.0, True, datetime(2025, 3, 4, 9, 30), date(1971, 2, 3)],
        [8, "Bo Ek", None, False, None, None],
    ]
    clean = as_csv(
        [rows[0], [7, "Ann Lee", "447700900123", "yes", "2025-03-04 09:30", "1971-02-03"], [8, "Bo Ek", "", "no"]]
    )
    toml = '[extra]\nBorn = "date"'
    assert read({f"registrations.{suffix}": save(rows)}, toml).content == read(clean, toml).content


def test_parquet_may_hold_zones_lists_and_gaps(read):
    rows = [["Name", "Tags", "Phone", "Registered At"], ["Ann", ["a"], float("nan"), datetime(2025, 3, 4, tzinfo=UTC)]]
    result = read({"registrations.parquet": as_parquet(rows)})
    assert (result["phone"], result["registered_at"]) == ([None], [datetime(2025, 3, 4)])


def test_rows_set_aside_have_their_line_and_reason(read):
    result = read(
        'List\n\nName,Email,City\n"Ann\nLee",,York\n\n,,Leeds\nBo,,Hull,UK\n,cy@x.example,\nName,Email,City\nTotal,4,\n'
    )
    assert result["source_line"] == [4, 9]
    assert result.reasons == {
        7: "no name, and nothing else to know the person by",
        8: "more cells than headings",
        10: "repeats the headings",
        11: "a total or a footer",
    }


def test_a_workbook_numbers_rows_as_excel_does(read):
    result = read(
        {"registrations.xlsx": as_xlsx([["Cover"]], [[], [], ["Name", "City"], ["Ann", "York"], [], ["", "Hull"]])}
    )
    assert (result["source_line"], list(result.reasons)) == ([4], [6])
    assert "'Sheet2' was read, and not 'Sheet1'" in result.notes


def test_people_who_resemble_a_footer_are_kept(read):
    assert len(read("Company,Name\nTotal,Ann Lee\nConfidential,Bo Ek\nVirgin Records,Cy Oh\n,Summer\n").rows) == 4


def test_rows_above_the_headings_are_mentioned(read):
    assert "above the headings" in read("Ann,Lee,York\nFirst Name,Last Name,City\nBo,Ek,Hull\n").notes


def test_a_file_of_many_blocks_keeps_its_lines(read):
    rows = [[f"R{n}", "Ann Lee", "x" * 100][: 2 if n % 7_001 == 5 else 3] for n in range(25_000)]
    rows[20_000][1] = " Bo\nEk "
    result = read(as_csv([["ID", "Name", "Notes"], *rows]))
    assert result["registration_id"] == [row[0] for row in rows]
    assert result["source_line"] == [n + 2 + (n > 20_000) for n in range(25_000)]
    assert result["full_name"][20_000] == "Bo Ek"


@settings(max_examples=60)
@given(
    st.lists(st.lists(st.text('aé王 ,;\t\n"', max_size=6).map("x{}x".format), max_size=3), max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatever_a_csv_writer_saves_is_read_back(read, rows, separator, encoding):
    top = [["Name", "Company", "City"]]
    result = read(as_csv(top + rows, delimiter=separator).encode(encoding))
    found = [[row[field].split() for field in ("full_name", "company", "city") if row[field]] for row in result.rows]
    assert found == [[cell.split() for cell in row] for row in rows if row]
    assert result["source_line"] == [as_csv(top + rows[:n]).count("\n") + 1 for n, row in enumerate(rows) if row]


@pytest.mark.parametrize("expected", [(), ("decision", "left_id")])
def test_a_filled_in_sheet_is_read_under_any_headings(tmp_path, expected):
    path = tmp_path / "sheet.csv"
    path.write_bytes("Pairs\nLeft ID;Decision;Note\n007;même;a, b\n\n008;;\n".encode("cp1252"))
    assert read_sheet(path, expected, "line").to_pydict() == {
        "Left ID": ["007", "008"],
        "Decision": ["même", None],
        "Note": ["a, b", None],
        "line": [3, 5],
    }


def test_a_filled_in_sheet_loses_no_cell(tmp_path):
    path = tmp_path / "sheet.csv"
    path.write_text("a,b\n1,2,3\n")
    with pytest.raises(BadgelinkError, match="line 2: more cells"):
        read_sheet(path)
