"""Who counts as what, on the project's own SQL. Files are read as in a run, and a name stands in for the linking."""

import duckdb
import pyarrow as pa
import pytest

from badgelink.assets.editions import editions_in
from badgelink.assets.exports import words_in
from badgelink.assets.intake.editions import find_editions
from badgelink.assets.intake.reader import read_edition
from badgelink.assets.normalising import build, load_seeds
from badgelink.assets.reports import attention
from badgelink.assets.settings import load_settings

HEADINGS = "Registration ID,First Name,Last Name,Ticket Type,Status,Checked In,Country\n"
FILES = {
    "badgelink.toml": '[shows.expo]\ncountry = { "2025" = "FR" }',
    "expo/2024/registrations.csv": f"""{HEADINGS}
        1,Ann,Holm,Visitor,,Yes,UK
        2,Bo,Marsh,Visitor,,No,UK
        3,Cy,Orde,Exhibitor Staff,,Yes,UK
        4,Di,Pell,Student,,Yes,France
        5,Ed,Quist,Visitor,Cancelled,No,UK""",
    "expo/2025/registrations.csv": f"""{HEADINGS}
        1,Ann,Holm,Visitor,,Yes,UK
        2,Ann,Holm,Visitor,,Yes,UK
        3,Ann,Holm,Visitor,,No,UK
        4,Bo,Marsh,Visitor,,Yes,France
        5,Cy,Orde,Visitor,,Yes,
        6,Di,Pell,Visitor,,Yes,France
        7,Di,Pell,Speaker,,No,France
        8,Guest,2,Visitor,,Yes,UK
        9,Info Requested,Info Requested,Visitor,,Yes,
        10,,,Visitor,,Yes,
        11,,,Visitor,,No,
        12,,,Contractor,,Yes,
        13,,,Visitor,Refunded,Yes,
        14,,,,,,""",
    "expo/2025/registrations-desk.csv": "Registration ID,First Name,Last Name\n20,Fay,Rusk",
    "expo/2026/registrations.csv": f"{HEADINGS}1,Di,Pell,Visitor,,No,\n2,Ann,Holm,Visitor,,No,\n3,Cy,Orde,Press,,No,",
    "tour/2025-north/registrations.csv": "Name\nAnn Holm",
    "tour/2025-south/registrations.csv": "Name\nAnn Holm",
    "tour/2026/registrations.csv": "Name\nAnn Holm\nBo Marsh",
}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    data = tmp_path_factory.mktemp("counts")
    for name, text in FILES.items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).write_text(text)
    settings = load_settings(data)
    read = [read_edition(edition, settings) for edition in find_editions(data)]
    with duckdb.connect() as db:
        for table in ("raw_registrations", "rejected_rows"):
            db.from_arrow(pa.concat_tables(getattr(rows, table) for rows in read)).create(table)
        db.execute("update raw_registrations set registration_key = rowid")
        db.from_arrow(words_in(settings)).create("own_words")
        load_seeds(db)
        build(db, "registrations", "attendee_types")
        db.execute("""
            create table registration_people as
            select registration_key, first_name as person_id, false as has_own_email, false as has_own_phone
            from registrations""")
        db.from_arrow(editions_in(db, settings.shows, {})).create("editions")
        db.execute("""
            create table past_attendances ("show" text, edition text, id_then text, standing text);
            create table person_redirects (old_person_id text, person_id text)""")
        build(db, "attendances", "edition_attendance")
        yield db


def holds(db, edition, **expected):
    found = db.execute(
        f"""select {", ".join(expected)} from edition_attendance where "show" || '/' || edition = ?""", [edition]
    )
    assert dict(zip(expected, found.fetchall()[0], strict=True)) == expected


def test_visitors_came_and_do_not_work_there(db):
    holds(db, "expo/2024", basis="came", visitors=2, no_shows=1, working_people=1, returning_visitors=0)
    holds(db, "expo/2025", visitors=3, no_shows=0, working_people=1, unrecorded_people=1)
    assert [notice.details for notice in attention._unrecorded(db)] == [["expo/2025: 1 person"]]


def test_a_no_show_or_an_exhibitor_who_comes_next_time_is_a_first_timer(db):
    holds(db, "expo/2025", new_visitors=2, returning_visitors=1, lapsed_visitors=1, visitor_retention_rate=0.5)


def test_people_are_all_who_did_not_cancel(db):
    holds(db, "expo/2024", registrations=4, cancelled_registrations=1, people=4, checked_in_people=3, new_people=4)
    holds(db, "expo/2025", registrations=9, people=6, returning_people=4, retained_people=4, retention_rate=1)


def test_seats_and_further_tickets_are_admissions_without_a_name(db):
    holds(db, "expo/2025", admissions=7, unnamed_admissions=4)


def test_before_anybody_has_checked_in_visitors_are_only_registered(db):
    holds(db, "expo/2026", basis="registered", visitors=2, no_shows=None, returning_visitors=2, retained_visitors=1)


def test_the_host_country_is_set_or_is_that_of_most(db):
    holds(db, "expo/2024", international_visitors=1)
    holds(db, "expo/2025", international_visitors=1)
    holds(db, "expo/2026", international_visitors=None)
    assert db.sql("select host_country from editions where has_check_ins order by position").fetchall() == [
        ("gb",),
        ("fr",),
    ]


def test_without_an_order_there_is_no_retention_and_the_run_says_so(db):
    holds(db, "tour/2025-south", visitors=1, returning_visitors=None, new_people=None, retention_rate=None)
    holds(db, "tour/2026", returning_visitors=1, previous_edition=None, retention_rate=None, lapsed_visitors=None)
    [notice] = attention._edition_order(db)
    assert "2025-north and 2025-south at tour" in notice.text
