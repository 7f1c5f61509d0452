"""The retention period, from its setting to the deletion of the old folders."""

import csv
import shutil
import sqlite3
from datetime import date

import dagster as dg
import duckdb
import pytest

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.settings import load_settings
from badgelink.assets.store.retention.due import find_due
from badgelink.assets.store.retention.period import Period, confirm_period, period_of
from badgelink.assets.warehouse import Warehouse
from tests.orchestration.helpers import BROKEN, Deployment, write_export
from tests.records.test_erase import found
from tests.records.visitors import Site, write_rows

FIRST, SECOND, LAST, NEXT = (f"expo/{date.today().year + years}" for years in (-6, -5, -1, 0))
HEADINGS = ["Registration ID", "First Name", "Last Name", "Email", "Company", "Checked In", "Opt-out"]
ZDENKA = ["Zdenka", "Quillfeather", "zq@xylofonix.example", "Xylofonix"]
IVO = ["Ivo", "Marshbanks", "ivo@harbourgate.example", "Harbourgate"]
MIRELA = ["Mirela", "Vantongeren", "mirela@northgate.example", "Northgate"]
OSRIC = ["Osric", "Pemberton", "osric@brightwater.example", "Brightwater"]
TAMSIN = ["Tamsin", "Okoro", "tamsin@elsewhere.example", "Elsewhere"]
FAY = ["Fay", "Ulm", "fay@ulmworks.example", "Ulmworks"]
GONE = ["zdenka", "quillfeather", "xylofonix", "marshbanks", "harbourgate", "strangeways"]


def add_edition(data, edition, people, refusing=()):
    rows = [[f"{edition[-2:]}{each[0][0]}", *each, "yes", "yes" * (each in refusing)] for each in people]
    write_rows(data / edition / "registrations.csv", [HEADINGS, *rows])


def test_people_go_and_stay_out_while_totals_and_refusals_last(tmp_path, badgelink):
    site = Site(tmp_path / "data", Warehouse(tmp_path / "warehouse"))
    add_edition(site.data, FIRST, [ZDENKA, IVO], refusing=[IVO])
    add_edition(site.data, SECOND, [ZDENKA, MIRELA, OSRIC, FAY])
    add_edition(site.data, LAST, [MIRELA, TAMSIN])
    scans = [["Name", "Email"], ["Wendeline Strangeways", ""], *([" ".join(p[:2]), p[2]] for p in (ZDENKA, MIRELA))]
    write_rows(site.data / SECOND / "scans/stand.csv", scans)
    contacts = [["C1", *ZDENKA, f"{FIRST[-4:]}-05-20"], ["C2", *FAY, ""]]  # Fay's has no date, and may be today's
    write_rows(site.data / "contacts/crm.csv", [["Contact ID", *HEADINGS[1:5], "Last Modified Date"], *contacts])
    (site.data / "badgelink.toml").write_text("[retention]\nmonths = 36\n[schedule]\nsettle_seconds = 1")
    write_rows(site.data / NEXT / "registrations.csv", [HEADINGS[:5], ["N1", *OSRIC]])

    def totals():
        return site.rows("from edition_attendance where edition < ? order by edition", NEXT[-4:])

    def told():
        badgelink("export", "--to", "out", "--unchecked", cwd=tmp_path)
        with (tmp_path / "out/changes.csv").open(encoding="utf-8-sig") as file:
            return {row["person_id"] for row in csv.DictReader(file) if row["change"] == "erasure"}

    assert "removes the 2 of 6 people" in badgelink("run", cwd=tmp_path).stdout
    before, ids = totals(), site.ids()
    assert (found(site, GONE), told()) == (GONE, set())
    badgelink("erase", "--retention", "--dry-run", cwd=tmp_path)
    assert not period_of(site.warehouse, 36).is_confirmed
    badgelink("erase", "--retention", cwd=tmp_path)
    broken = write_export(site.data, f"{NEXT}-late", [BROKEN])  # which may hold anybody's latest registration
    assert (badgelink("run", cwd=tmp_path, check=False).returncode, site.ids()) == (1, ids)
    shutil.rmtree(broken.parent)
    with dg.instance_for_test() as instance:
        deployment = Deployment(site.data, site.warehouse, instance)
        assert [run.success for run in deployment.launch(deployment.fire())] == [True]

    removed = {person for own_id, person in ids.items() if own_id[-1] in "ZI"}
    staying = {own_id: person for own_id, person in ids.items() if person not in removed}
    assert (found(site, GONE), site.ids(), totals(), told()) == ([], staying, before, removed)

    # The old exports still hold them, though one is renumbered and renamed.
    renamed = f"{SECOND}-spring"
    (site.data / SECOND).rename(site.data / renamed)
    add_edition(site.data, renamed, [FAY, OSRIC, MIRELA, ZDENKA])
    before = [tuple(renamed[5:] if cell == SECOND[5:] else cell for cell in row) for row in before]
    badgelink("run", cwd=tmp_path)
    assert (found(site, GONE), set(site.ids().values()), totals()) == ([], set(staying.values()), before)
    assert site.rows("select count(*) from scans") == [(1,)]
    assert site.rows("select reason, count(*) from rejected_rows group by all") == [("past the retention period", 6)]

    for edition in (FIRST, renamed):
        shutil.rmtree(site.data / edition)
    write_rows(site.data / NEXT / "registrations.csv", [HEADINGS[:5], ["N1", *OSRIC], ["N2", *IVO]])
    badgelink("run", "--accept-loss", cwd=tmp_path)
    assert totals() == before
    assert site.rows("select new_people, returning_people from edition_attendance order by edition desc")[0] == (1, 1)
    assert site.ids()["N2"] not in ids.values()
    assert site.rows("select last_name from people where not has_marketing_consent") == [("Marshbanks",)]

    badgelink("disclose", OSRIC[2], "--to", "answer", cwd=tmp_path)
    assert renamed[5:] in next(tmp_path.glob("answer/*.json")).read_text()
    badgelink("erase", OSRIC[2], IVO[2], cwd=tmp_path)
    with sqlite3.connect(site.warehouse.store) as store:
        left = "select count(*) from past_attendances union all select count(*) from expired_refusers"
        assert store.execute(left).fetchall() == [(2,), (0,)]


@pytest.mark.parametrize("line", ["months = 3", "months = 1095", "months = '36'", "months = 36.5", "years = 3", ""])
def test_a_period_that_cannot_be_meant_is_refused(tmp_path, line):
    (tmp_path / "badgelink.toml").write_text(f"[retention]\n{line}")
    with pytest.raises(BadgelinkError, match="retention"):
        load_settings(tmp_path)


def test_only_a_confirmed_period_or_a_longer_one_is_in_force(tmp_path):
    warehouse = Warehouse(tmp_path)
    confirm_period(warehouse, period_of(warehouse, 36), "Officer")
    assert [period_of(warehouse, months).is_confirmed for months in (35, 36, 48)] == [False, True, True]
    assert period_of(warehouse, 36).cutoff == date.today().replace(year=date.today().year - 3, day=1)


@pytest.mark.parametrize(
    ("edition", "registered_at", "checked_in_at", "is_due"),
    [
        ("2019", None, None, True),
        ("2020", None, None, False),  # it may have been held in December
        ("2020", "2020-01-10", None, False),
        ("2020", "2020-01-10", "2020-03-01", True),
        ("2019-20", None, None, False),
        ("2019", "2021-02-01", None, False),  # the folder is misnamed
        ("2021", "1970-01-01", "1970-01-01", False),
        ("crm", "2020-05-31", None, True),
        ("crm", "2020-06-01", None, False),
        ("crm", None, None, False),
    ],
)
def test_a_doubt_about_a_date_keeps_the_person(edition, registered_at, checked_in_at, is_due):
    due = due_among((edition, registered_at, checked_in_at, None, None, "a@b.example"))
    assert due.people == is_due
    assert due.needs_confirming == is_due, "to remove most people takes a new confirmation"


def test_a_contacts_opt_out_keeps_it_only_for_the_sake_of_another_owner_of_its_address():
    opted_out = ("crm", "2018-01-01", None, "2021-01-01", False, "a@b.example")  # dated by its file
    said_yes = ("crm", "2018-01-01", None, "2021-01-01", True, "c@d.example")
    owner = ("2021", None, None, None, None, "a@b.example")
    assert [due_among(*rows).people for rows in ([opted_out], [said_yes], [opted_out, owner])] == [1, 0, 0]


def due_among(*rows):
    """Each row is a person of its own."""
    with duckdb.connect() as db:
        db.execute("""
            create table registrations (registration_key int, edition text, registered_at timestamp,
                checked_in_at timestamp, answered_at timestamp, has_marketing_consent bool, email_key text,
                "show" as ('expo'), is_contact as (edition = 'crm'), has_consent as (null::bool));
            create view registration_people as
            select registration_key, registration_key::text as person_id, true as has_own_email from registrations;
            create view people as from registration_people;
            create table scans ("show" text, edition text, scanned_at timestamp, email_key text);
            create table scan_matches ("show" text, edition text, scan_key bigint, status text, person_id text)""")
        db.executemany("insert into registrations values (?, ?, ?, ?, ?, ?, ?)", [(n, *r) for n, r in enumerate(rows)])
        return find_due(db, Period(36, date(2020, 6, 1), True, False, False))
