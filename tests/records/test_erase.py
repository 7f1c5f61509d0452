import os
import pty
import shutil
import subprocess

import duckdb
import openpyxl
import pytest

from badgelink.app.cli import main
from badgelink.assets import publishing
from badgelink.assets.intake.editions import find_editions
from badgelink.assets.intake.reader import read_edition
from badgelink.assets.settings import load_settings
from badgelink.assets.store.erased.filter import without_erased
from badgelink.assets.store.labels import record_labels
from tests.conftest import COMMAND
from tests.records.visitors import FIRM, HEADINGS, OWN, ROWS, SHARED, write_rows

DETAILS = ["zdenka", "quillfeather", "900417", "xylofonix", "flavourist", "ystradgynlais"]


def found(site, details=DETAILS):
    """The details that any file holds. DuckDB compresses text, so its tables are read as well."""
    texts = [path.read_bytes().lower() for path in site.warehouse.folder.rglob("*") if path.is_file()]
    for (table,) in site.rows("select table_name from information_schema.tables where table_schema = 'main'"):
        texts.append(site.rows(f"select coalesce(string_agg(t::varchar), '') from {table} t")[0][0].lower().encode())
    return [word for word in details if any(word.encode() in text for text in texts)]


def erase(site, *words):
    return main(["erase", *words, "--warehouse", str(site.warehouse.folder)])


def let_in(site, edition):
    """The registrations and scans that a run would now take from one edition of `expo`."""
    [wanted] = [each for each in find_editions(site.data) if each.key == f"expo/{edition}"]
    rows = without_erased(site.warehouse, read_edition(wanted, load_settings(site.data)))
    return sorted(rows.raw_registrations["registration_id"].to_pylist() + rows.raw_scans["scan_id"].to_pylist())


def test_nothing_of_the_person_is_left_before_or_after_another_run(site, badgelink):
    before = site.ids()
    badgelink("export", "--to", "out", "--unchecked", cwd=site.data.parent)
    leftover = site.warehouse.folder / ".badgelink-draft-killed"
    shutil.copytree(site.data / "expo", leftover)
    assert found(site) == DETAILS
    others = {name: person for name, person in before.items() if not name.startswith("Z")}

    said = badgelink("erase", before["Z2"], cwd=site.data.parent).stdout
    assert "expo/2024/registrations.csv: lines 2 and 4 (email only)" in said
    assert "expo/2025/registrations.csv: lines 2 and 3" in said
    assert "expo/2025/scans/stand.csv: lines 2 and 3" in said

    for is_rerun in (False, True):
        if is_rerun:
            badgelink("run", cwd=site.data.parent)
        assert found(site) == []
        assert site.ids() == others
        assert site.rows("select scan_id from scan_matches where exhibitor = 'stand' order by 1") == [("S3",), ("S4",)]
        assert site.rows("select count(*) from registrations where email = ?", SHARED) == [(3,)]
        assert site.rows("select count(*) from rejected_rows where reason = 'erased on request'") == [(6,)]
        [(read, accepted, rejected)] = site.rows(
            "select sum(rows_read), sum(rows_accepted), sum(rows_rejected) from source_files"
        )
        assert [(accepted,)] == site.rows("select (select count(*) from registrations) + (select count(*) from scans)")
        assert read == accepted + rejected
    assert "already erased" in badgelink("erase", before["Z2"], cwd=site.data.parent).stdout


def test_they_stay_out_however_the_export_comes_back(site):
    assert erase(site, "Z2") == 0
    folder = site.data / "expo" / "2025"
    (folder / "registrations.csv").unlink()
    book = openpyxl.Workbook()
    book.active.append(["ID", "Name", *HEADINGS[3:]])
    for number, (_, first, last, *rest) in enumerate(reversed(ROWS["2025"][:3])):
        book.active.append([f"X{number}", f"{last}, {first}".upper(), *rest])
    book.active.append(["namesake", "Zdenka Quillfeather", "zdenka@other.example", "", FIRM])
    book.active.append(["colleague", "Una Reid", SHARED, "", FIRM])
    book.save(folder / "registrations.xlsx")
    late = [["Scan ID", "Name", "Company", "Email"], ["L1", "", "", "zq@xylofonix.example"]]
    write_rows(folder / "scans" / "late.csv", [*late, ["L2", "Zdenka Quillfeather", FIRM, ""]])
    assert let_in(site, 2025) == ["S3", "S4", "X0", "colleague", "namesake"]

    backfill = [
        ["by email", "Zdénka", "Quillfeather", OWN.upper(), ""],
        ["by phone", *ROWS["2023"][0][1:3], "", "7700900417"],
    ]
    namesake = ["namesake", "Zdenka", "Quillfeather", "", ""]
    write_rows(site.data / "expo" / "2019" / "registrations.csv", [HEADINGS[:5], *backfill, namesake])
    assert let_in(site, 2019) == ["namesake"]


def test_a_namesake_at_the_same_company_stays_even_when_the_ids_are_exchanged(site):
    assert erase(site, "T1") == 0
    assert "T2" in site.ids()
    erased, namesake = ROWS["2024"][-2:]
    write_rows(site.data / "expo/2024/registrations.csv", [HEADINGS, ["T2", *erased[1:]], ["T1", *namesake[1:]]])
    assert let_in(site, 2024) == ["T1"]


def test_somebody_who_was_only_scanned_can_be_erased(site):
    before = site.ids()
    assert erase(site, "S4") == 0
    assert found(site, ["strangeways", "wendeline"]) == []
    assert site.ids() == before
    assert "S4" not in let_in(site, 2025)


def full_disk(*_):
    raise duckdb.IOException("Could not write Quillfeather")


@pytest.mark.parametrize("words", [["leads", "expo", "2025"], ["explain", "C1"], ["decide", "list"]])
def test_an_interrupted_erasure_is_finished_before_anything_is_handed_out(site, monkeypatch, capsys, words):
    command = [*words, "--warehouse", str(site.warehouse.folder)]
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "publish", full_disk)
        assert erase(site, "Z2") == 1
        capsys.readouterr()
        assert main(command) == 1
    said = capsys.readouterr()
    assert (said.out, "An erasure is recorded" in said.err, "Quillfeather" in said.err) == ("", True, False)
    assert main(command) == 0
    assert found(site) == []


def test_an_older_database_is_cleaned_by_the_newer_store_beside_it(site):
    older = site.warehouse.database.read_bytes()
    assert erase(site, "Z2") == 0
    site.warehouse.database.write_bytes(older)
    assert main(["explain", "C1", "--warehouse", str(site.warehouse.folder)]) == 0
    assert found(site) == []


@pytest.mark.parametrize("is_lost", [True, False])
def test_a_lost_or_older_store_stops_every_command(site, capsys, monkeypatch, is_lost):
    monkeypatch.chdir(site.data.parent)
    backup = site.warehouse.store.read_bytes()
    assert erase(site, "Z2") == 0
    latest = site.warehouse.store.read_bytes()
    site.warehouse.store.unlink()
    if not is_lost:
        site.warehouse.store.write_bytes(backup)
        record_labels(site.warehouse, {1: "same"})  # written to since, and still older
    capsys.readouterr()
    for words in (
        *("run", "leads expo 2025", "export --to out", "review --no-browser", "explain C1", "audit"),
        *("decide list", "compare warehouse", "erase C1"),
    ):
        assert main(words.split()) == 1
        said = capsys.readouterr()
        assert (said.out, "Restore it from the latest backup" in said.err) == ("", True), words
    assert site.warehouse.store.exists() != is_lost
    site.warehouse.store.write_bytes(latest)
    assert main(["explain", "C1"]) == 0


def test_a_dry_run_shows_the_rows_and_changes_nothing(site, capsys):
    before = [path.read_bytes() for path in (site.warehouse.database, site.warehouse.store)]
    assert erase(site, "Z2", "--dry-run") == 0
    assert capsys.readouterr().out.count("Quillfeather") == 6
    assert [path.read_bytes() for path in (site.warehouse.database, site.warehouse.store)] == before


@pytest.mark.parametrize(("answer", "is_erased"), [(b"\n", False), (b"y\n", True)])
def test_it_asks_first_at_a_terminal(site, answer, is_erased):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    done = subprocess.run([COMMAND, "erase", "Z2"], stdin=terminal, capture_output=True, cwd=site.data.parent)
    os.close(keyboard)
    os.close(terminal)
    assert b"Erase? [y/N]" in done.stdout
    assert (done.returncode == 0, "Z2" not in site.ids()) == (is_erased, is_erased)


def test_an_unknown_id_is_one_plain_message(site, capsys):
    assert erase(site, "P000000000000") == 1
    assert "No person, registration or scan has the id" in capsys.readouterr().err
