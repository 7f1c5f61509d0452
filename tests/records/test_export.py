import csv
import os
import subprocess
import sys

import openpyxl
import pyarrow.parquet as pq
import pytest

from badgelink.app.audit.drawing import audit_frame
from badgelink.app.cli import main
from badgelink.app.export import exporting
from badgelink.assets.reports.precision.measures import together
from badgelink.assets.store.labels import record_labels
from tests.records.visitors import HEADINGS, ROWS, write_rows


def command(site, *words):
    return main([*map(str, words), "--warehouse", str(site.warehouse.folder)])


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def changes(site, out, *options):
    assert command(site, "export", "--to", out, "--unchecked", *options) == 0
    return [tuple(row.values()) for row in read(out / "changes.csv")]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_the_tables_name_registrations_as_users_do(site, out):
    assert command(site, "export", "--to", out) == 0
    ids = site.ids()
    people = {row["person_id"]: row for row in read(out / "people.csv")}
    registrations = {row["registration_id"]: row for row in read(out / "registrations.csv")}
    merges = read(out / "merges.csv")
    assert set(people) == {row["person_id"] for row in registrations.values()}
    assert len(merges) == len(registrations) - len(people)
    assert (people[ids["Z1"]]["phone_from"], people[ids["Z1"]]["consented_editions"]) == (
        "expo/2025/Z3",
        "expo/2023; expo/2024",
    )
    osric = people[ids["C1"]]
    assert (osric["email"], osric["consented_editions"]) == ("", "expo/2025")
    assert [registrations[name]["has_standing_consent"] for name in ("C1", "C2", "C3")] == ["false", "false", "true"]
    assert (people[ids["F1"]]["first_name"], people[ids["F1"]]["company"]) == ("'=Fay", "'=HYPERLINK(1)")


def test_xlsx_and_parquet_hold_the_same_people_with_their_text_unchanged(site, out):
    for suffix in ("xlsx", "parquet"):
        assert command(site, "export", "--to", out, "--format", suffix) == 0
    people = pq.read_table(out / "people.parquet")
    _, *rows = openpyxl.load_workbook(out / "people.xlsx", read_only=True).active.rows
    for position, column in enumerate(people.column_names[:6]):
        assert [row[position].value for row in rows] == people[column].to_pylist()
    assert "=HYPERLINK(1)" in people["company"].to_pylist()
    assert "f" not in {cell.data_type for row in rows for cell in row}


@pytest.mark.parametrize(
    ("labels", "are_agreeing", "reason"), [(199, True, "needs 200 labels"), (200, False, "contradict"), (200, True, "")]
)
def test_the_changes_file_needs_labels_that_agree_with_the_model(site, out, capsys, labels, are_agreeing, reason):
    with site.warehouse.read() as db:
        merged = together(db, audit_frame(db).draw(site.warehouse, 200).questions[:labels])
    record_labels(site.warehouse, {q: "same" if merged[q] and are_agreeing else "different" for q in merged})
    assert command(site, "export", "--to", out) == 0
    assert reason in capsys.readouterr().out
    assert (out / "changes.csv").exists() == (not reason)
    # Changes that were withheld are still to be told.
    assert len(changes(site, out)) == (len(read(out / "people.csv")) if reason else 0)


def test_changes_tell_what_happened_since_the_last_export(site, out, badgelink):
    first = changes(site, out)
    assert first == [("new", row["person_id"], "") for row in read(out / "people.csv")]
    before = site.ids()

    assert command(site, "decide", "same", "N1", "D1") == 0
    assert command(site, "decide", "split", "C1") == 0
    assert command(site, "erase", "T1") == 0
    handed_on = ["F1", "Una", "Reid", "una@elsewhere.example"]
    write_rows(site.data / "expo/2025/registrations.csv", [HEADINGS, *ROWS["2025"][:-1], handed_on + [""] * 5])
    badgelink("run", cwd=site.data.parent)
    after = site.ids()

    [retired] = {before["N1"], before["D1"]} - {after["N1"]}
    ours = {*before.values(), *after.values()}
    assert [change for change in changes(site, out) if change[1] in ours and change[0] != "update"] == [
        ("new", after["F1"], ""),
        ("split", after["C1"], before["C1"]),
        ("merge", after["N1"], retired),
        ("absent", before["F1"], ""),
        ("erasure", before["T1"], ""),
    ]
    assert after["C2"] == before["C2"]
    assert changes(site, out) == []
    assert [tuple(row.values()) for row in read(min((out / "earlier").iterdir()))] == first
    assert ("redirect", after["N1"], retired) in changes(site, out, "--from-scratch")

    site.warehouse.database.unlink()
    badgelink("run", cwd=site.data.parent)
    assert (site.ids(), changes(site, out)) == (after, [])


def test_each_folder_has_its_own_place_and_a_named_feed_carries_one_across_folders(site, tmp_path):
    crm, analyst, monday, tuesday = (tmp_path / name for name in ("crm", "analyst", "monday", "tuesday"))
    everyone, erased = changes(site, crm), site.ids()["T1"]
    assert changes(site, monday, "--feed", "mail") == everyone
    assert command(site, "erase", "T1") == 0
    assert len(changes(site, analyst)) == len(everyone)  # one person fewer, and one erasure
    assert changes(site, tuesday, "--feed", "mail") == changes(site, crm) == [("erasure", erased, "")]
    assert changes(site, crm) == changes(site, monday, "--feed", "mail") == changes(site, crm, "--feed", "new") == []


def test_changes_are_on_disk_before_they_count_as_told(site, out, monkeypatch):
    synced, sync = [], os.fsync

    def record(*_):
        assert synced[-2:] == [(out / "changes.csv").stat().st_ino, out.stat().st_ino]
        raise OSError("Stopped here")

    monkeypatch.setattr(os, "fsync", lambda file: (synced.append(os.fstat(file).st_ino), sync(file)))
    monkeypatch.setattr(exporting, "record_export", record)
    assert command(site, "export", "--to", out, "--unchecked") == 1


KILLED_WHILE_WRITING = """
import os, sys, xlsxwriter
from badgelink.app.cli import main
from badgelink.app.export import exporting
xlsxwriter.Workbook.close = lambda book: os._exit(9)
main(sys.argv[1:])
"""


def test_a_killed_export_leaves_nothing_that_an_erasure_does_not_reach(site, out, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    words = ["export", "--to", out, "--format", "xlsx", "--warehouse", site.warehouse.folder]
    subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, *words], env=os.environ | {"TMPDIR": str(temporary)})
    assert any(b"Buyer" in path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert command(site, "erase", "Z2") == 0
    assert [*out.iterdir(), *temporary.iterdir(), *site.warehouse.folder.glob(".draft*")] == []


def test_a_new_warehouse_and_the_files_made_from_it_are_private(expo, site, out):
    assert command(site, "erase", "T1") == 0
    assert command(site, "export", "--to", out, "--format", "parquet") == 0
    assert command(site, "leads", "expo", "2025", "--to", out / "leads") == 0
    assert command(site, "audit", "--to", out / "audit.xlsx") == 0
    kept = [
        path
        for each in (expo.warehouse, site.warehouse)
        for path in (each.folder, each.database, each.store, each.report)
    ]
    assert [path for path in (*kept, out, *out.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_changes_that_could_not_be_written_are_told_next_time(site, out):
    (out / "changes.csv").mkdir(parents=True)
    assert command(site, "export", "--to", out, "--unchecked") == 1
    (out / "changes.csv").rmdir()
    assert len(changes(site, out)) == len(read(out / "people.csv"))


def test_it_will_not_write_over_the_input(expo, capsys):
    assert command(expo, "export", "--to", expo.data / "expo" / "2023") == 1
    assert "is in the data folder" in capsys.readouterr().err
