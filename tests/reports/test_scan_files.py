"""`leads --file` answers as a run does, and changes nothing."""

import shutil

import openpyxl
import pytest

from badgelink.app.cli import main
from tests.reports.conftest import LOOMS, SCAN_HEADINGS, write


def sheets(folder):
    [path] = folder.glob("*.xlsx")
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def outcomes(folder):
    headings, *rows = sheets(folder)["Scans"]
    return {row[0]: row[headings.index("Outcome")] for row in rows}


@pytest.mark.parametrize("edition", ["craft/2025", "packshow/2026", "robotics/2026", "foodfair/2026"])
def test_a_filed_file_gets_the_runs_own_answer(fair, ask, tmp_path, edition):
    path = max((fair.truth.parent / "data" / edition / "scans").iterdir(), key=lambda each: each.stat().st_size)
    filed = ask("leads", *edition.split("/"), path.name, "--to", tmp_path / "filed")
    at_once = ask("leads", *edition.split("/"), "--file", shutil.copy(path, tmp_path), "--to", tmp_path / "at once")
    assert filed.partition("Wrote")[0] in at_once
    assert sheets(tmp_path / "at once") == sheets(tmp_path / "filed")


def test_a_new_file_is_answered_with_its_own_titles_and_the_warehouse_stays_as_it_was(fair, ask, tmp_path):
    def stored():  # but for the store, which notes whose details were handed over
        files = [path for path in fair.warehouse.folder.iterdir() if path.is_file() and path != fair.warehouse.store]
        return {path: path.read_bytes() for path in files}

    before = stored()
    rows = [("n1", "Vantongeren, Leopold", "WEFTLY LTD", "Regional Procurement Director"), ("n2", "Nev Ermet", "", "")]
    write(tmp_path / "newcomer.csv", ["Scan ID", "Name", "Company", "Job Title"], rows)
    said = ask("leads", "CRAFT", "2025", "--file", tmp_path / "newcomer.csv", "--to", tmp_path / "out")
    assert "Job Title -> job_title" in said
    assert "newcomer at craft 2025: 2 scans" in said
    assert "Senior buyers: 1 confirmed" in said  # he registered as a buyer, with no title
    assert outcomes(tmp_path / "out") == {"n1": "matched", "n2": "unmatched"}
    assert stored() == before


def test_decisions_and_erasures_hold_before_the_next_run(fair, tmp_path):
    warehouse = ["--warehouse", str(shutil.copytree(fair.warehouse.folder, tmp_path / "warehouse"))]
    assert main(["decide", "different", "a3", "craft/2025/3", *warehouse]) == 0
    assert main(["erase", "a2", *warehouse]) == 0
    # The same scans under each other's ids, and the erased person's badge with no name.
    again = [("a4", *LOOMS[2][1:]), ("a3", *LOOMS[3][1:]), ("a2", *LOOMS[1][1:]), ("a10", "C2", "", "")]
    write(tmp_path / "looms.csv", SCAN_HEADINGS, again)
    out = tmp_path / "out"
    assert main(["leads", "craft", "2025", "--file", str(tmp_path / "looms.csv"), "--to", str(out), *warehouse]) == 0
    assert outcomes(out) == {"a4": "unmatched", "a3": "matched", "a10": "unmatched"}


@pytest.mark.parametrize(
    ("edition", "name", "content", "said"),
    [
        ("2025", "absent.csv", None, "is not a file"),
        ("2025", "scans.pdf", "%PDF", "Save it as"),
        ("2025", "empty.csv", "Name,Company\n", "holds no scans"),
        ("2025", "prices.csv", "Item,Price\nTea,2\n", "prices.csv"),
        ("2031", "late.csv", "Name\nMary Smith\n", "no edition of craft called '2031'"),
        ("2027", "early.csv", "Name\nMary Smith\n", "no registrations"),
    ],
)
def test_a_file_that_cannot_be_answered_gets_a_plain_reason(ask, tmp_path, edition, name, content, said):
    if content:
        (tmp_path / name).write_text(content)
    assert said in ask("leads", "craft", edition, "--file", tmp_path / name, fails=True)
