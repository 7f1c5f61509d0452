"""What decides who came: statuses and check-ins under any heading, vendors' own ways, and gate logs."""

from datetime import datetime

import pytest

from badgelink.assets.intake import gate_logs, vendors
from badgelink.assets.intake.editions import find_editions
from badgelink.assets.working.inputs import file_versions


def listing(**columns):
    rows = zip(*([heading, *cells.split("|")] for heading, cells in columns.items()), strict=True)
    return "".join(f"{'Name' if not n else f'Ann Lee{n}'},{','.join(row)}\n" for n, row in enumerate(rows))


@pytest.mark.parametrize(
    "columns",
    [
        {"Attendance": "Y|"},
        {"Checked in Date": "2025-03-15 09:05|"},
        {"Checked in Day 1": "No|No", "Checked in Day 2": "Yes|No"},
        {"No Show": "No|Yes"},
        {"Join Time": "2025-03-15 09:05|--"},
        {"Status": "Not cancelled|nicht storniert", "Cancelled": "Not cancelled|", "Anwesenheit": "ja|nein"},
    ],
)
def test_check_ins_by_their_heading(read, columns):
    result = read(listing(**columns))
    assert (result["is_checked_in"], result["is_cancelled"], result.notes) == ([True, False], [False, False], "")


def test_columns_are_known_by_their_values(read):
    text = listing(Outcome="Attended|No show|No show", Lage="Confirmed|Confirmed|Cancelled", Hotel="Cancelled||")
    result = read(text)
    assert (result["is_checked_in"], result["is_cancelled"]) == ([True, False, False], [False, False, True])
    assert "'Outcome' was read as check-ins" in result.notes and "Hotel" not in result.notes
    result = read(text, '[columns]\nstatus = ""\nchecked_in_at = ""')
    assert (result["is_checked_in"], result["is_cancelled"], result.notes) == ([None] * 3, [False] * 3, "")


@pytest.mark.parametrize(
    "columns",
    [
        {"Badge printed": "Yes|No"},
        {"Arrival scan": "2025-03-15 09:05|"},
        {"Checked in 12.05.2025": "Yes|No"},
        {"Zugang": "|".join(f"13.05.2025 09:0{n}" for n in range(8)) + "|"},
        {"Expo 2024": "Attended|No show"},
        {"Hall A": "Attended|No show", "Hall B": "No show|Attended"},
        {"Status": "Confirmed|Confirmed", "Booking": "Paid|Refunded"},
    ],
)
def test_a_column_in_doubt_is_noted_and_not_read(read, columns):
    result = read(listing(**columns))
    assert (set(result["is_checked_in"]), set(result["is_cancelled"])) == ({None}, {False})
    assert f"{list(columns)[-1]!r} may hold" in result.notes


def test_an_answer_to_an_invitation_is_no_check_in(read):
    result = read(listing(Attendance="Attending|Not attending"))
    assert (result["is_checked_in"], result["is_cancelled"]) == ([None] * 2, [False, True])


def test_other_questions_are_left_in_peace(read):
    result = read(listing(Attendance="In person|Online", Vegan="Yes|No", **{"Attended before?": "Yes|No"}))
    assert (result["is_checked_in"], result.notes) == ([None] * 2, "")
    assert read(listing(**{"Checked in": "Yes|No", "Badge printed": "Yes|Yes"})).notes == ""


def test_a_check_in_that_is_not_understood_is_no_absence(read):
    result = read(listing(**{"Checked in": "Yes|No|Maybe"}))
    assert result["is_checked_in"] == [True, False, None] and "check-in is not a known word" in result.notes


def test_pending_stands_unless_it_awaits_approval(read):
    assert read(listing(Status="Pending|Paid"))["is_cancelled"] == [False, False]
    assert read(listing(Status="Pending|Going"))["is_cancelled"] == [True, False]
    assert read(listing(approval_status="Pending"))["is_cancelled"] == [True]


def test_a_username_is_an_email_only_if_it_holds_one(read):
    assert read(listing(Username="ann@x.example"))["email"] == ["ann@x.example"]
    assert read(listing(Username="ann77"))["email"] == [None]


def test_meetups_title_is_a_role_in_the_group(read):
    result = read(listing(Title="Organizer|", **{"User ID": "user 1|user 2", "Joined Group on": "|"}))
    assert (result["job_title"], result["attendee_type"]) == ([None, None], ["Organizer", None])
    assert result["registration_id"] == ["user 1", "user 2"]


@pytest.mark.parametrize(
    "headings",
    [
        "Phone number,Order date,Order time,Attendee name,Pseudonymization ID,Add-on to position ID,Phone number,"
        "Check-in lists",
        "Telefoonnummer,Besteldatum,Besteltijd,Naam deelnemer,Pseudonimisatie-ID,Add-on voor positie-ID,Telefoonnummer,"
        "Check-inlijsten",
    ],
)
def test_pretixs_order_positions(read, headings):
    result = read(f"""{headings}
        0111111111,2025-01-14,10:30:00,Ann Lee,A,,0222222222,Main gate
        0111111111,2025-01-14,10:30:00,Ann Lee,B,1,,
        0111111111,2025-01-14,10:30:00,,C,1,,
        0111111111,2025-01-14,10:30:00,Bo Ek,D,1,,\n""")
    assert (result["registration_id"], result["is_checked_in"]) == (["A", "D"], [True, False])
    assert (result["phone"], result["registered_at"][0]) == (["0222222222", None], datetime(2025, 1, 14, 10, 30))
    assert result.reasons == {3: vendors.ADD_ON, 4: vendors.ADD_ON}
    assert not any(row["is_seat"] for row in result.rejected)


def test_a_webinars_report_gives_each_attendee_once(read):
    result = read("""Attendee Report
Host Details,
Attended,User Name (Original Name),Email,Join Time,Country/Region Name
Yes,Cy Orde,cy@x.example,2025-03-22 19:00:00,Germany
Attendee Details,
Attended,User Name (Original Name),Email,Registration Time,Join Time,Country/Region Name
Yes,Ann Lee,ann@x.example,,2025-03-22 19:40:00,France
Yes,Ann Lee,Ann@x.example,2025-03-01 10:00:00,2025-03-22 19:05:00,France
Yes,Di Pell,ann@x.example,,2025-03-22 19:05:00,France
No,Bo Ek,bo@x.example,2025-03-02 10:00:00,--,
Other Attended,
User Name,Join Time,Leave Time
4412345678,2025-03-22 19:05:00,2025-03-22 19:55:00
""")
    assert dict(zip(result["full_name"], result["is_checked_in"], strict=True)) == {
        "Ann Lee": True,
        "Di Pell": True,
        "Bo Ek": False,
    }
    assert result.reasons == {7: vendors.REJOINED} | dict.fromkeys([11, 12, 13], vendors.OTHER_SECTION)


TICKETS = """Registration ID,Badge ID,Name,Status
R1,0071,Ann Lee,
R2,0072,Bo Ek,
R3,0073,Cy Orde,
R4,0074,Di Pell,Cancelled
R5,0075,Info Requested,
"""


@pytest.mark.parametrize(
    "logs",
    [
        {"checkins.csv": "Badge ID,Time\n71,2025-05-13 09:00\n71,2025-05-13 14:00\n71,2025-05-14 09:00\n75,2025-05-14"},
        {
            "checkins.tsv": "ID\tBarcode\tDatum\tUhrzeit\n1\tr1\t13.05.2025\t09:00\n"
            "2\tR1\t14.05.2025\t09:00\n3\tR5\t14.05.2025\t09:00"
        },
        {
            "Check-ins day 1.csv": "Registration ID;Checked in\nR1;2025-05-13 09:00\nR2;\nR5;2025-05-13 09:00",
            "checkins-2.csv": "Code,Scan Time,Result\nR1,2025-05-14 09:00,OK\nR3,2025-05-14 09:00,Access denied",
        },
    ],
)
def test_gate_logs_say_who_came_and_on_how_many_days(read, logs):
    result = read({"registrations.csv": TICKETS} | logs)
    assert (result["is_checked_in"], result["days_attended"]) == ([True, False, False, False], [2, 0, 0, 0])
    assert (result["checked_in_at"][0], result.notes) == (datetime(2025, 5, 13, 9), "")
    assert [(row["is_checked_in"], row["days_attended"]) for row in result.rejected if row["is_seat"]] == [(True, 1)]


def test_entries_that_are_nobodys_for_sure_are_set_aside(read):
    log = "Badge,Time\n71,2025-05-13\n72,2024-05-13\n73,2025-05-13\n74,2025-05-13\n"
    result = read({"registrations.csv": TICKETS.replace("0075,Info Requested", "0073,Ed Quist"), "checkins.csv": log})
    assert result["is_checked_in"] == [True, False, None, False, None]
    assert result.reasons == {3: gate_logs.OTHER_YEAR, 4: gate_logs.SEVERAL_TICKETS, 5: gate_logs.NO_TICKET}


@pytest.mark.parametrize(
    ("log", "note"),
    [
        ("Badge,Time\n71,2025-05-13\n8,2025-05-13\n9,2025-05-13", "under half"),
        ("Gate,Time\nN,2025-05-13", "needs a column"),
        ("Badge,Time\n", ""),
    ],
)
def test_a_log_that_does_not_fit_makes_nobody_a_no_show(read, log, note):
    result = read({"registrations.csv": TICKETS, "checkins.csv": log})
    assert set(result["is_checked_in"]) == {None} and note in result.notes


def test_a_log_adds_to_the_exports_own_check_ins_and_without_days_counts_no_visits(read):
    export = "Registration ID,Name,Checked in\n1,Ann Lee,Yes\n2,Bo Ek,No\n3,Cy Orde,No"
    result = read({"registrations.csv": export, "checkins.csv": "Registration ID\n2"})
    assert (result["is_checked_in"], result["days_attended"]) == ([True, True, False], [None] * 3)


def test_a_seat_counts_once_until_it_is_named(read):
    old = "Registration ID,Name,Status\n1,Ann Lee,Paid\n2,,Paid\n3,,Paid\n"
    result = read({"registrations-2025-01-01.csv": old, "registrations-2025-02-01.csv": old.replace("2,", "2,Bo Ek")})
    assert [row["source_line"] for row in result.rejected if row["is_seat"]] == [4]


def test_a_new_gate_log_makes_the_registrations_stale(tmp_path):
    folder = tmp_path / "expo" / "2025"
    folder.mkdir(parents=True)
    (folder / "registrations.csv").write_text(TICKETS)
    before = file_versions(*find_editions(tmp_path))
    (folder / "checkins.xlsx").touch()
    after = file_versions(*find_editions(tmp_path))
    assert {name for name in before if before[name] != after[name]} == {"registration files", "files"}
