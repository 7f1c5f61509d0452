import re
import shutil
import unicodedata
import zipfile
from datetime import date
from importlib.resources import files
from typing import get_args

import duckdb
import openpyxl
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from badgelink import dbt_project
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.reports.discretion import SMALLEST_GROUP, breakdown
from badgelink.assets.reports.exhibitors import file_stems
from badgelink.assets.reports.segments import SENIOR_BUYERS, SENIORITY_NAMES, with_defaults
from badgelink.assets.settings import Role, Segment, Seniority, load_settings


@pytest.fixture
def looms(ask, tmp_path):
    ask("leads", "craft", "2025", "looms", "--to", tmp_path)
    return tmp_path / "looms-craft-2025"


def rows_by_scan(stem, sheet):
    headings, *rows = openpyxl.load_workbook(stem.with_suffix(".xlsx"))[sheet].values
    return {row[0]: dict(zip(headings, row, strict=True)) for row in rows}


def every_word(stem):
    with zipfile.ZipFile(stem.with_suffix(".xlsx")) as book:
        return "".join(book.read(name).decode() for name in book.namelist()) + stem.with_suffix(".html").read_text()


def test_every_scan_is_accounted_for(ask, looms):
    outcomes = {scan: row["Outcome"] for scan, row in rows_by_scan(looms, "Scans").items()}
    matched = dict.fromkeys(["a1", "a2", "a3", "a4", "a5"], "matched")
    assert outcomes == matched | {"a6": "repeat", "a7": "in review", "a8": "unmatched"}
    printed = ask("leads", "craft", "2025", "looms")
    for line in ("8 scans", "5  matched", "1  repeat", "1  in review", "1  unmatched", "1 further row"):
        assert line in printed


def test_the_count_comes_with_its_definition_and_its_basis(ask):
    printed = ask("leads", "craft", "2025", "looms")
    assert "Senior buyers: 3 confirmed" in printed
    assert "role is buyer, and whose seniority is head of department, director, C-level or owner" in printed
    assert "by a declaration alone: 1; by a job title alone: 1; by both together: 1" in printed
    assert "Not confirmed: 1 person who said too little" in printed


def test_a_scan_of_one_of_two_senior_namesakes_is_expected_once(ask):
    expected, high = re.search(
        r"3 confirmed, ([\d.]+) expected .* to (\d+)", ask("leads", "craft", "2025", "looms")
    ).groups()
    assert 3.5 < float(expected) < 5  # the fifth is the buyer with no title
    assert high == "5"


def test_an_organisers_own_segments_are_counted(ask, looms):
    printed = ask("leads", "craft", "2025", "looms")
    assert "Owners: 1 confirmed" in printed
    assert "Purchasing staff: 2 confirmed" in printed
    assert [row["Among owners"] for row in rows_by_scan(looms, "Leads").values()] == [
        "no",
        None,
        None,
        None,
        "not known",
    ]


def test_without_consent_a_row_shows_nothing_from_the_registration(looms):
    filled = {heading for heading, value in rows_by_scan(looms, "Leads")["a2"].items() if value is not None}
    assert filled == {"Scan ID", "Name", "Company", "Badge", "Times scanned", "Details shared"}


def test_names_that_a_disk_would_confuse_get_files_of_their_own():
    names = ["Acme", "ACME", "Caf\u00e9", "Cafe\u0301", "a/b", "a_b", "../up", "x" * 300, "x" * 301, "Bolt"]
    stems = file_stems(names)
    assert len({unicodedata.normalize("NFC", stem).lower() for stem in stems.values()}) == len(names)
    assert all(len(stem) < 200 and "/" not in stem and stem[0] != "." for stem in stems.values())
    assert stems["Bolt"] == "Bolt"


def test_details_go_only_with_a_standing_yes_and_a_sure_match(looms):
    leads = rows_by_scan(looms, "Leads")
    assert (leads["a1"]["Email"], leads["a1"]["Phone"]) == ("ottilie@brandvold.example", "07700 900101")
    withheld = {
        "said no": ["casimir@", "900102"],
        "said nothing": ["ysolde@", "900103"],
        "said no since": ["benedikt@", "900104"],
        "shares an inbox": ["info@"],
        "doubtful": ["northpot", "southweave", "900109", "900110"],
        "scanned by another exhibitor": ["philippa", "quillon"],
    }
    words = every_word(looms).lower()
    assert [why for why, secrets in withheld.items() if any(secret in words for secret in secrets)] == []


def test_a_match_below_99_in_100_shares_no_details(fair, badgelink, tmp_path):
    copy = shutil.copytree(fair.warehouse.folder, tmp_path / "warehouse")
    with duckdb.connect(copy / "badgelink.duckdb") as db:
        db.execute("update scan_matches set match_probability = 0.98 where scan_id in ('a1', 'a6')")
    badgelink("leads", "craft", "2025", "looms", "--to", tmp_path, "--warehouse", copy)
    assert "ottilie@" not in every_word(tmp_path / "looms-craft-2025")


def test_formulas_and_markup_stay_text_in_the_workbook(looms):
    book = openpyxl.load_workbook(looms.with_suffix(".xlsx"))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {"=SUM(1+1) Trading", "<img src=x onerror=alert(1)> & Sons"} <= {cell.value for cell in cells}
    assert all(cell.data_type != "f" for cell in cells)


def test_the_page_shows_the_answer_on_one_sheet_of_paper(looms, opened):
    page = opened(looms.with_suffix(".html"))
    assert page.locator("#confirmed b").inner_text() == "3"
    assert page.locator("#outcomes strong").all_inner_texts() == ["5", "1", "1", "1"]
    assert page.locator("img").count() == 0
    assert "<img src=x" in page.locator("main").text_content()
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


@pytest.fixture
def stands(ask, tmp_path):
    """The start of each file's name, for the exhibitors at the trade show."""
    ask("leads", "trade", "2026", "--to", tmp_path)
    return {re.split("~|-trade", path.name)[0]: path.with_suffix("") for path in tmp_path.glob("*.html")}


def test_a_general_ticket_hides_no_buyer_and_a_stands_pass_is_none(ask):
    """Of Apex's ten heads of purchasing, one works on a stand, and one has a title only on the scan."""
    printed = ask("leads", "trade", "2026", "Apex")
    assert "Senior buyers: 9 confirmed" in printed
    assert "taken from the scan: 1" in printed
    assert "They are 45% of the people met, and 48% of all who registered. Not met: about 20." in printed


def test_with_no_titles_the_count_cannot_be_known(ask, tmp_path):
    printed = ask("leads", "trade", "2024", "--to", tmp_path)
    page = (tmp_path / "untitled-trade-2024.html").read_text()
    assert "12  matched" in printed
    assert all("cannot be known" in text and "0 to 0" not in text for text in (printed, page))
    assert "<section" not in page


def test_each_exhibitor_of_one_file_gets_their_own_cells_and_none_of_a_rivals(stands):
    assert set(stands) == {"Apex", "APEX", "asks", "by-id"}
    scans, leads = (list(rows_by_scan(stands["Apex"], sheet).values()) for sheet in ("Scans", "Leads"))
    assert [row["Outcome"] for row in scans] == ["matched"] * 20 + ["repeat"]
    assert (scans[3]["Rating"], scans[3]["Notes"], scans[3]["Outcome (yours)"]) == ("Hot", "apex note 3", "won")
    assert (leads[0]["Rating"], leads[0]["Notes"]) == ("Hot", "apex note 0; came back")
    assert "rival note" in every_word(stands["APEX"]) and "rival note" not in every_word(stands["Apex"])
    assert not re.search("apex note|Apex's question", every_word(stands["APEX"]))


def test_a_no_at_the_stand_withholds_and_a_yes_there_allows_nothing(stands):
    assert [row["Details shared"] for row in rows_by_scan(stands["asks"], "Leads").values()] == [
        "no",
        "no",
        "yes",
        "no",
    ]


def test_a_file_of_registration_ids_is_answered(ask):
    assert "3  matched" in ask("leads", "trade", "2026", "by-id")


def test_a_few_people_without_consent_are_in_the_totals_and_in_nothing_finer(looms, opened):
    page = opened(looms.with_suffix(".html"))
    assert page.locator("#seniority dt").all_inner_texts() == ["Director", "Not known", "Not disclosed"]
    assert page.locator("#comparison").count() == 0
    assert not re.search("Loomco|Trading|declaration alone", page.locator("main").inner_text())
    assert not any("resting on" in what for what in rows_by_scan(looms, "Summary"))


COUNTS = st.dictionaries(st.sampled_from(["head", "staff", "owner", None]), st.integers(1, 12))


@given(COUNTS, COUNTS)
def test_a_breakdown_never_narrows_a_person_without_consent_down(shared, withheld):
    found = breakdown(shared, withheld)
    told = [people - shared.get(value, 0) for value, people in found.counts.items() if people != shared.get(value)]
    assert sum(told) + found.not_shown == sum(withheld.values())
    assert all(SMALLEST_GROUP <= people <= sum(withheld.values()) - SMALLEST_GROUP for people in told)
    assert not told or not 0 < found.not_shown < SMALLEST_GROUP


def test_a_full_page_fits_a_phone_and_prints_in_readable_type(stands, opened):
    page = opened(stands["Apex"].with_suffix(".html"))
    assert f"{date.today():%B %Y}" in page.locator("#dates").inner_text()
    assert page.locator("#comparison dd").all_inner_texts() == ["45%", "48%"]
    assert page.locator("#not-met strong").inner_text() == "20"
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    names = page.locator("#companies dt")
    assert names.count() == 4
    assert names.evaluate_all("names => names.every(name => name.scrollWidth <= name.clientWidth)")
    page.emulate_media(media="print")
    sizes = page.locator("main *").evaluate_all("all => all.map(each => parseFloat(getComputedStyle(each).fontSize))")
    assert min(sizes) >= 12  # pixels, or 9 points


def test_all_exhibitors_are_answered_though_one_file_is_empty(ask, tmp_path):
    printed = ask("leads", "craft", "2025", "--to", tmp_path)
    assert "craft/2025/scans/idle.csv holds no scans" in printed
    stems = ["dyes & <inks>-craft-2025", "looms-craft-2025"]
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        stem + end for stem in stems for end in (".html", ".xlsx")
    ]
    [lead] = rows_by_scan(tmp_path / stems[0], "Leads").values()
    assert (lead["Email"], lead["Among senior buyers"]) == ("philippa@quillon.example", "no")
    assert "ottilie" not in every_word(tmp_path / stems[0]).lower()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["craft", "2025", "idle"], "craft/2025/scans/idle.csv holds no scans"),
        (["craft", "2027"], "craft/2027 has scans but no registrations"),
        (["craft", "2026"], "craft/2026 has no scans"),
        (["craft", "2031"], "2025, 2026 or 2027?"),
        (["crafts", "2025"], "no show called 'crafts'"),
        (["craft", "2025", "loom's"], "idle or looms?"),
    ],
)
def test_nothing_to_answer_is_one_plain_message(ask, tmp_path, words, message):
    assert message in ask("leads", *words, "--to", tmp_path / "out", fails=True)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["LOOMS", "looms.csv"])
def test_an_exhibitor_may_be_typed_as_their_file_is_called(ask, name):
    assert ask("leads", "craft", "2025", name) == ask("leads", "craft", "2025", "looms")


@pytest.mark.parametrize("name", ["senior_buyers", "senior_buyer", "Senior Buyers", "senior-buyers"])
def test_the_default_segment_can_be_redefined(name):
    managers = Segment(roles=("buyer",), seniority=("manager",))
    assert with_defaults({name: managers}) == {SENIOR_BUYERS: managers}


@pytest.mark.parametrize(("body", "message"), [('seniority = ["boss"]', "'director'"), ("", "at least one")])
def test_a_segment_that_could_never_mean_anything_is_refused(tmp_path, body, message):
    (tmp_path / "badgelink.toml").write_text(f"[segments.vips]\n{body}")
    with pytest.raises(BadgelinkError, match=message):
        load_settings(tmp_path)


def test_segments_offer_exactly_the_values_that_the_models_derive():
    [model] = yaml.safe_load((files(dbt_project) / "models/marts/_lead_profiles.yml").read_text())["models"]
    values = {column["name"]: column.get("config", {}).get("meta", {}).get("values") for column in model["columns"]}
    assert values["buying_role"] == list(get_args(Role))
    assert values["seniority"] == list(get_args(Seniority)) == list(SENIORITY_NAMES)
