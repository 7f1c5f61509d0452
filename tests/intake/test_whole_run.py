"""Through the real command: files as they come give the people of clean ones, and a broken file harms nothing."""

import csv

from badgelink.assets.warehouse import Warehouse
from tests.intake.saving import as_csv, as_parquet, as_xlsx

GERMAN = {"First Name": "Vorname", "Last Name": "Name", "Company": "Firma", "Postcode": "PLZ", "City": "Ort"}
FORMS = [
    (".xlsx", lambda rows: as_xlsx([["Cover"]], [["Visitors"], [], *rows, ["Total", len(rows) - 1]])),
    (".parquet", as_parquet),
    (".tsv", lambda rows: as_csv([rows[0], *rows[:0:-1]], delimiter="\t").encode("utf-16")),
    (".csv", lambda rows: as_csv([[GERMAN.get(cell, cell) for cell in rows[0]], *rows[1:]], delimiter=";").encode()),
]


def people(warehouse):
    with warehouse.read() as db:
        return db.sql("""
            with members as (
                select person_id, list(registration_id order by registration_id) as ids
                from registration_people group by all
            )
            select ids, list(scan_id order by scan_id) from members left join scan_matches using (person_id)
            group by all order by all""").fetchall()


def test_a_mixed_archive_gives_the_same_people(badgelink, built, data_copy, tmp_path):
    for number, path in enumerate(sorted(data_copy.rglob("*.csv"))):
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file))
        suffix, save = FORMS[number % len(FORMS)]
        path.unlink()
        path.with_suffix(suffix).write_bytes(save(rows))
    (path.parent / "floor-plan.pdf").write_text("Hall 3")
    done = badgelink("run", data_copy, "--warehouse", tmp_path / "mixed")
    assert people(Warehouse(tmp_path / "mixed")) == people(built)
    assert "floor-plan.pdf" in done.stdout


def test_a_cut_file_names_itself_and_leaves_the_people_as_they_were(badgelink, warehouse_copy, data_copy):
    before = people(warehouse_copy)
    edition = min(data_copy.glob("*/*/registrations.csv")).parent
    (edition / "registrations-late.xlsx").write_bytes(as_xlsx([["Name"], ["Ann Lee"]])[:-100])
    done = badgelink("run", data_copy, "--warehouse", warehouse_copy.folder, check=False)
    assert done.returncode
    assert "registrations-late.xlsx is cut off" in done.stderr
    assert people(warehouse_copy) == before
