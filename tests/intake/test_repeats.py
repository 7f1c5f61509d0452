"""Copies count once, clashes lose nothing, and ids do not depend on order."""

import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.intake.saving import as_csv, as_xlsx, listing


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize(("kind", "stem"), [("registrations", "registrations"), ("scans", "scans/acme")])
def test_an_export_saved_again_counts_once(read, kind, stem, has_ids):
    rows = [row if has_ids else row[1:] for row in listing(kind)]
    once = {f"{stem}.csv": as_csv(rows)}
    thrice = read(once | {f"{stem} (1).csv": as_csv(rows[:3]), f"{stem}.xlsx": as_xlsx(rows)})
    assert thrice.content == read(once).content
    assert [row["reason"] for row in thrice.rejected] == [f"repeats a row of expo/2025/{stem}.csv"] * 5


@pytest.mark.parametrize("own_id", ["R1", ""])
def test_a_copy_that_went_through_excel_counts_once_and_the_original_is_kept(read, own_id):
    top = f"ID,Name,Badge,ZIP,Phone,Registered At\n{own_id},Ann Lee,"
    original, mangled = (
        top + "0010,01234,+447700900123,2025-03-14 09:30:15",
        top + "10,1234,4.47701E+11,14/03/2025 09:30",
    )
    assert read({"registrations-a.csv": mangled, "registrations-b.csv": original}).content == read(original).content


def test_like_rows_without_ids_are_separate_tickets(read):
    text = "Name\nGuest\nGuest\n"
    assert len(set(read({"registrations.csv": text, "registrations-2.csv": text})["registration_id"])) == 2


def test_two_people_with_one_id_are_both_kept_and_neither_owns_it(read):
    result = read("ID,Name\n7,Ann Lee\n7,Bo Ek\n7,Bo Ek\n8,Cy Oh\n")
    assert result["full_name"] == ["Ann Lee", "Bo Ek", "Cy Oh"]
    assert [found[:2] for found in result["registration_id"]] == ["7~", "7~", "8"]
    assert "kept under a longer id: 2" in result.notes


def test_the_earlier_version_of_one_persons_row_keeps_the_id(read):
    result = read("ID,Name,City,Registered At\n7,Ann Lee,Hull,2025-02-01\n7,Ann Lee,York,2025-01-01\n")
    assert [found[:2] for found in result["registration_id"]] == ["7~", "7"]


def test_rows_that_differ_only_in_their_phone_are_both_kept(read):
    assert read("ID,Name,Phone\n7,Ann Lee,111\n7,Ann Lee,222\n7,Ann Lee,\n")["phone"] == ["111", "222"]


def test_exhibitors_may_use_the_same_scan_ids(read):
    text = "Scan ID,Name\n1,Ann Lee\n"
    result = read({"scans/acme.csv": text, "scans/bolt (2).csv": text})
    assert (result["exhibitor"], result["scan_id"]) == (["acme", "bolt (2)"], ["1", "1"])


def test_a_derived_id_outlives_new_rows_a_new_status_and_new_extras(read):
    before = read("Name,Email,Status\nAnn Lee,ann@x.example,Attending\n")
    after = read(
        "Status,Born,Email,Name\n,,,Al Ek\nChecked In,1971-02-03,ann@x.example,Ann Lee\n", '[extra]\nBorn="date"'
    )
    assert after["registration_id"][1] == before["registration_id"][0]


def test_a_derived_id_is_the_same_in_every_release(read):
    """Stored decisions and person ids hang on it."""
    content = '[null,null,null,"Zoë Lee","zoe@x.example",null,null,null,null,null,null,null]'
    expected = hashlib.md5(content.encode()).hexdigest()[:12] + "-1"
    assert read("Name,Email\nZoë Lee,zoe@x.example\n")["registration_id"] == [expected]


ROWS = st.lists(
    st.tuples(*map(st.sampled_from, (["", "1", "2"], ["Ann", "Bo"], ["", "York"], ["", "Paid"]))), max_size=6
)


@settings(max_examples=25)
@given(ROWS, ROWS, st.randoms())
def test_ids_are_unique_lose_nothing_and_ignore_order(read, first, second, random):
    def saved(*lists):
        return read(
            {f"registrations{n}.csv": as_csv([("ID", "Name", "City", "Status"), *rows]) for n, rows in enumerate(lists)}
        )

    result = saved(first, second)
    assert saved(random.sample(first, len(first)), random.sample(second, len(second))).content == result.content
    assert len(set(result["registration_id"])) == len(result.rows)
    assert {row["full_name"] for row in result.rows} == {row[1] for row in first + second}
    alone = saved(first)
    assert {(row["full_name"], row["city"] or "", row["status"] or "") for row in alone.rows} == {
        row[1:] for row in first
    }
    assert len(alone.rows) == sum(1 if row[0] else first.count(row) for row in set(first))
    assert saved(first, first).content == alone.content
