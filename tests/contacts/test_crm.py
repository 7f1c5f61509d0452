"""One portfolio with a CRM: linked, exported, and exported again after a further edition and an erasure."""

import csv
import json
from types import SimpleNamespace

import pyarrow as pa
import pytest

import badgelink as api
from badgelink.app.cli import main
from badgelink.app.export.changes import snapshot
from badgelink.app.export.exporting import write_table
from badgelink.assets.intake.sheets import read_sheet
from badgelink.assets.warehouse import Warehouse

SETTINGS = """
[extra]
Member = "identifier"
[carry]
interest = ["Product interest", "Interests"]
company = "Booked by"
[segments.packers]
carried = { interest = "packaging" }
"""
HEADINGS = "ID,First Name,Last Name,Email,Company,Job Title,Phone,Country,Consent,Newsletter,Status,Registered At"
FILES = {
    "expo/2025/registrations.csv": f"""{HEADINGS},Product interest,Member,Booked by
ann,Ann,Lorton,ann.lorton@roswick.example,Roswick Foods,Buyer,07700 900417,UK,Yes,,,2025-03-14,Packaging; Labels,\
M-4471,Ida.Norshaw+expo@kesford.example or ida@kesford.example
tom,Tom,Rosdale,tom.rosdale@pelford.example,Pelford,Buyer,,United Kingdom,Yes,,,2025-03-14,Robots,M-9035,
pia,Pia,Marley,pia.marley@fenworth.example,Fenworth,Head of Buying,0171 5550123,,Yes,,,2025-03-14,,M-1288,
max,Max,Wickstead,max.wickstead@marham.example,Marham,Buyer,,,Yes,Yes,,2025-03-14,PACKAGING,M-7702,
lu,Lucia,Talshaw,lucia.talshaw@norstead.example,Norstead,Buyer,,,Yes,No,,2025-03-14,,M-3319,
zed,Zed,Corley,zed.corley@verworth.example,=Verworth,Buyer,+33 6 55 50 19 84,,,,,2025-03-14,Robots,M-5550,
eve,Eve,Pelmere,eve.pelmere@bramdale.example,Bramdale,Buyer,,,,,Cancelled,2025-03-14,,M-6124,
ida,Ida,Norshaw,ida.norshaw@kesford.example,Kesford,Buyer,,,,,,2025-03-14,,M-8846,
""",
    "expo/2025/scans/acme.csv": """Name,Email,Company
Ann Lorton,ann.lorton@roswick.example,Roswick Foods
Tom Rosdale,tom.rosdale@pelford.example,Pelford
Noor Garby,noor.garby@garby.example,Garby
""",
    "contacts/crm.csv": """Contact ID,First Name,Last Name,Title,Account Name,Email,Mobile,Phone,Mailing Country,\
Email Opt Out,Newsletter,Last Modified Date
c-pia,P.,Marley,Junior Buyer,Fenworth Ltd,pia.marley@fenworth.example,,,Deutschland,0,,2018-03-14
c-piA,Pia,Marley,,Fenworth,pia.marley@fenworth.example,,,,0,,2016-03-14
c-max,Max,Wickstead,Buyer,Marham,max.wickstead@marham.example,,,,1,,2018-03-14
c-lu,Lucia,Talshaw,Purchasing Director,Norstead,lucia.talshaw@norstead.example,,,,0,Yes,2025-09-01
c-tom,Thomas,Rosdale,Buyer,Pelford,tom.rosdale@pelford.example,,,UK,0,,2024-01-01
c-ida,Ida,Norshaw,Buyer,Kesford,ida.norshaw@kesford.example,,,,0,,2018-03-14
c-noor,Noor,Garby,Owner,Garby,noor.garby@garby.example,,,,0,,2018-03-14
""",
    "contacts/mail.csv": "ID,Email\nm-1,tom.rosdale@pelford.example\nm-2,Tom.Rosdale@pelford.example\n",
}
NEXT_YEAR = f"""{HEADINGS},Interests
ann,Ann,Lorton,ann.lorton@roswick.example,Roswick Foods,Purchasing Director,,,No,,,2026-03-14,Films
tom,Tom,Rosdale,tom_rosdale@pelford.example,Pelford,Buyer,,,,,,2026-03-14,
zed,Zed,Corley,zed.corley@verworth.example,=Verworth,Buyer,0033655501984,,,,,2026-03-14,
"""


def write(data, files):
    for name, text in files.items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).write_text(text)


def tables_in(folder):
    """Each file's rows, without their empty cells."""
    texts = {path.stem: path.read_text("utf-8-sig").splitlines() for path in folder.glob("*.csv")}
    return {name: [{k: v for k, v in row.items() if v} for row in csv.DictReader(text)] for name, text in texts.items()}


@pytest.fixture(scope="module")
def site(made_once, badgelink):
    def make(folder):
        def do(*words):
            assert main([*map(str, words), "--warehouse", str(folder / "warehouse")]) == 0

        write(folder / "data", FILES | {"badgelink.toml": SETTINGS})
        (folder / "summary").write_text(badgelink("run", cwd=folder).stdout)
        do("export", "--to", folder / "first", "--feed", "crm", "--unchecked")
        do("erase", "ida.norshaw@kesford.example")
        edited = FILES["contacts/crm.csv"].replace(
            "kesford.example,,,,0,,2018-03-14", "kesford.example,,,,0,,2099-01-01"
        )
        write(folder / "data", {"expo/2026/registrations.csv": NEXT_YEAR, "contacts/crm.csv": edited})
        badgelink("run", cwd=folder)
        do("export", "--to", folder / "second", "--feed", "crm", "--unchecked")

    folder = made_once("crm", make)
    first, second = tables_in(folder / "first"), tables_in(folder / "second")
    ids = {row["registration_id"]: row["person_id"] for row in first["registrations"]}
    ids |= {row["contact_id"]: row["person_id"] for row in first["contact_people"]}
    people = {name: row for row in first["people"] for name in ids if ids[name] == row["person_id"]}
    warehouse = Warehouse(folder / "warehouse")
    return SimpleNamespace(folder=folder, warehouse=warehouse, first=first, second=second, ids=ids, people=people)


@pytest.fixture
def do(site, capsys):
    def do(*words):
        assert main([*map(str, words), "--warehouse", str(site.warehouse.folder)]) == 0
        return capsys.readouterr().out

    return do


def test_contacts_are_linked_and_are_no_attendance(site):
    assert all(site.ids[f"c-{name}"] == site.ids[name] for name in ("pia", "max", "lu", "tom", "ida"))
    assert (site.people["pia"]["registration_count"], site.people["pia"]["first_year"]) == ("1", "2025")
    assert site.people["c-noor"]["registration_count"] == "0" and "first_year" not in site.people["c-noor"]
    summary = (site.folder / "summary").read_text()
    assert all(words in summary for words in ("8  registrations in 1 edition of 1 show", "8  people", "9  contacts"))
    with site.warehouse.read() as db:
        assert db.sql("select edition, people from edition_attendance order by 1").fetchall() == [
            ("2025", 6),
            ("2026", 3),
        ]
        assert db.sql(
            "select status from scan_matches join scans using (scan_key) where last_name = 'Garby'"
        ).fetchall() == [("unmatched",)]
        tables = db.sql(
            "select table_name from duckdb_columns() where column_name = 'show' and data_type = 'VARCHAR'"
        ).fetchall()
        holding = {name for (name,) in tables if db.sql(f"""from {name} where "show" = 'contacts'""").fetchall()}
    assert holding == {"registrations", "registration_people", "source_files", "rejected_rows"}


def test_contacts_are_no_show_to_leads(site, capsys):
    assert main(["leads", "contacts", "crm", "--warehouse", str(site.warehouse.folder)]) == 1
    assert "no show called 'contacts'. Did you mean expo?" in capsys.readouterr().err


def test_a_bare_address_is_its_owner_however_often_it_is_listed(site):
    assert site.ids["m-1"] == site.ids["m-2"] == site.ids["tom"]


def test_a_contact_gives_no_evidence_of_shows_or_timing(site):
    with site.warehouse.read() as db:
        codes = """select distinct day, codes.show from registration_codes as codes
                   join registrations using (registration_key) where is_contact"""
        assert db.sql(codes).fetchall() == [(-1, -1)]


def test_values_rank_by_their_own_dates(site):
    assert [
        (site.people[name]["job_title"], site.people[name]["seniority"], site.people[name]["role"])
        for name in ("pia", "lu")
    ] == [
        ("Head of Buying", "head", "buyer"),
        ("Purchasing Director", "director", "buyer"),
    ]


def test_an_opt_out_counts_and_a_contacts_yes_ends_no_refusal(site):
    assert [
        (site.people[name].get("consented_editions"), site.people[name]["has_marketing_consent"])
        for name in ("max", "lu")
    ] == [
        (None, "false"),
        ("expo/2025", "false"),
    ]


def test_phones_and_countries_leave_in_one_form_and_formulas_stay_guarded(site):
    assert [site.people[name]["phone"] for name in ("ann", "pia", "zed")] == [
        "+447700900417",
        "+491715550123",
        "+33655501984",
    ]
    for rows in (site.first["people"], site.first["registrations"]):
        british = [
            (row["country"], row["country_code"]) for row in rows if row.get("last_name") in ("Lorton", "Rosdale")
        ]
        assert british == [("United Kingdom", "GB")] * 2
    assert site.people["zed"]["company"] == "'=Verworth"


def test_the_crm_gets_its_duplicates_and_what_it_lacks_under_its_own_headings(site):
    [pair] = site.first["crm-duplicates"]
    assert (pair["keep_id"], pair["duplicate_id"]) == ("c-pia", "c-piA")
    assert sorted((row["Last Name"], row["Phone"], row["interest"]) for row in site.first["crm-new"]) == [
        ("Corley", "+33655501984", "Robots"),
        ("Lorton", "+447700900417", "Packaging; Labels"),
    ]


def test_a_mailing_list_is_given_nobody_who_refuses_and_no_carried_column_replaces_a_field(site):
    assert {row["last_name"]: row["company"] for row in site.first["mail-new"]} == {
        "Lorton": "Roswick Foods",
        "Marley": "Fenworth",
        "Corley": "'=Verworth",
        "Norshaw": "Kesford",
    }


def test_an_erased_address_leaves_the_carried_columns_of_others(site):
    booked = {row.get("carried_company") for row in site.second["registrations"] + site.second["people"]}
    assert booked == {None, " or ida@kesford.example"}


def test_the_crm_gets_only_the_fields_that_changed_by_its_own_id(site):
    assert [{k: v for k, v in row.items() if k != "person_id"} for row in site.second["crm-updates"]] == [
        {"Contact ID": "c-lu", "has_marketing_consent": "false"},
        {"Contact ID": "c-pia", "First Name": "Pia", "Phone": "+491715550123", "Title": "Head of Buying"},
        {"Contact ID": "c-tom", "Email": "tom_rosdale@pelford.example"},
    ]


def test_the_crms_files_wait_for_labels(site, do, tmp_path):
    (tmp_path / "crm-updates.csv").write_text("stale")
    assert "each source of contacts" in do("export", "--to", tmp_path)
    assert not list(tmp_path.glob("crm-*"))


def test_a_source_of_any_name_gets_its_workbooks(tmp_path):
    path = tmp_path / "hubspot-crm-exports-all-contacts [EU]-updates.xlsx"
    write_table(pa.table({"Record ID": ["7"]}), path)
    assert read_sheet(path).to_pylist() == [{"Record ID": "7"}]


def test_the_changes_file_lists_those_whose_details_changed(site):
    assert {(row["change"], row["person_id"]) for row in site.second["changes"]} == {
        ("update", site.ids["ann"]),
        ("update", site.ids["tom"]),
        ("erasure", site.ids["ida"]),
    }


def test_a_carried_value_of_any_name_is_a_detail(site):
    def details(name_from, heard_from):
        people = pa.table({"person_id": ["P1"], "name_from": [name_from], "heard_from": [heard_from]})
        with site.warehouse.read() as db:
            return snapshot(db, people, pa.table({}))["details"]

    assert details("expo/2025/1", "a friend") == details("expo/2026/7", "a friend") != details("expo/2026/7", "radio")


def test_carried_columns_reach_exports_and_segments(site, do):
    latest = {row["person_id"]: row.get("interest") for row in site.second["people"]}
    assert [latest[site.ids[name]] for name in ("ann", "tom", "pia")] == ["Films", "Robots", None]
    assert "Packers: 1 confirmed" in do("leads", "expo", "2025", "acme")


def test_an_erased_persons_contact_stays_out_however_late_it_is_edited(site):
    files = [site.warehouse.database, site.warehouse.working_database, *(site.folder / "second").iterdir()]
    assert [path.name for path in files if b"norshaw" in path.read_bytes().lower()] == []


def test_explain_and_disclose_tell_contacts_from_registrations(site, do, tmp_path):
    assert "1 registration and 2 contacts" in do("explain", site.ids["pia"])
    do("disclose", "contacts/crm/c-pia", "--to", tmp_path)
    facts = json.loads(next(tmp_path.glob("*.json")).read_text())
    assert [row["registration_id"] for row in facts["registrations"]] == ["pia"]
    assert {row["registration_id"] for row in facts["contacts"]} == {"c-pia", "c-piA"}


def test_match_finds_a_contact_and_weighs_an_extra_field(site):
    warehouse = api.open_warehouse(site.warehouse.folder)
    assert (
        warehouse.match_one({"name": "Noor Garby", "email": "noor.garby@garby.example"}).person_id == site.ids["c-noor"]
    )
    same, blank, other = (
        warehouse.match_one({"name": "Ann Lorton", "Member": each}) for each in ("m 4471", "", "M-0007")
    )
    assert same.probability > blank.probability > other.probability
    assert same.person_id == site.ids["ann"]
    assert next(part.bits for part in same.candidates[0].evidence.parts if part.field == "Member") > 0
