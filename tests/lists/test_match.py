import csv
import hashlib
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pytest

from badgelink.app.cli import main
from badgelink.app.lists.matching import open_warehouse
from badgelink.assets.linkage import lookup

# People with a work address of their own, and a name that nobody shares.
UNMISTAKABLE = """
select person_id, first_name, last_name, email, phone, company, job_title, city, postcode, country
from (from people qualify count(*) over (partition by last_name) = 1)
where registration_count > 2 and phone is not null and company is not null and city is not null
    and length(first_name) > 3 and contains(email, lower(last_name)) and contains(email, lower(company[:4]))
order by email limit 20
"""
STRANGER = {"first_name": "Quillon", "last_name": "Abernathy-Voss", "email": "qav@zzyzx.example", "company": "Zzyzx"}


@dataclass
class Known:
    ids: list
    details: list


@pytest.fixture(scope="module")
def known(built):
    with built.read() as db:
        people = db.sql(UNMISTAKABLE).to_arrow_table()
    assert len(people) >= 10
    return Known(people["person_id"].to_pylist(), people.drop_columns("person_id").to_pylist())


@pytest.fixture(scope="module")
def warehouse(built):
    return open_warehouse(built.folder)


def test_people_are_found_in_a_new_job_or_by_address_alone_and_those_around_them_are_not(warehouse, known):
    def only(person, *fields):
        return {field: person[field] for field in fields}

    changes = {
        "unchanged": lambda person: person,
        "new job": lambda person: person | {"company": "Zzyzx", "email": "me@zzyzx.example"},
        "address alone": lambda person: only(person, "email"),
        "their guest": lambda person: person | {"first_name": "Guest", "last_name": "1"},
        "a colleague": lambda person: only(person, "company", "city") | only(STRANGER, "first_name", "last_name"),
    }
    rows = [change(person) for change in changes.values() for person in known.details]
    answers = warehouse.match(pa.Table.from_pylist(rows)).rows.to_pylist()

    for number, name in enumerate(changes):
        found = [(row["status"], row["person_id"]) for row in answers[number * len(known.ids) :][: len(known.ids)]]
        is_them = name not in ("their guest", "a colleague")
        assert found == [("matched", each) if is_them else ("unmatched", None) for each in known.ids], name


def test_a_private_address_is_enough(warehouse, built):
    with built.read() as db:
        query = """select any_value(person_id) as owner, email
                   from registrations join registration_people using (registration_key)
                   where email like '%@gmail.com' group by email
                   having bool_and(has_own_email) and count(distinct person_id) = 1"""
        rows = warehouse.match(db.sql(query).to_arrow_table()).rows.to_pylist()
    assert sum((row["status"], row["person_id"]) == ("matched", row["owner"]) for row in rows) > 0.95 * len(rows)


def test_a_known_row_goes_to_its_own_person_whatever_comes_with_it(warehouse, built, portfolio):
    file = sorted(portfolio.data.glob("*/*/registrations.csv"))[-1]
    with built.read() as db:
        query = 'select registration_id, person_id from registration_people where "show" = ? and edition = ?'
        people = dict(db.execute(query, file.parts[-3:-1]).fetchall())
    matches = warehouse.match(file)
    rows = matches.rows.to_pylist()
    right = defaultdict(list)
    for row in rows:
        right[row["status"]].append(row["person_id"] == people[row["Registration ID"]])
    assert sum(right["matched"]) > 0.95 * len(rows)
    assert sum(right["matched"]) > 0.99 * len(right["matched"])

    own = matches.rows.drop_columns(["person_id", "match_probability", "status"])
    some = warehouse.match(own.take(list(range(40, 0, -1))))
    assert [some[40 - number] for number in range(1, 41)] == [matches[number] for number in range(1, 41)]


def test_keeping_to_a_rows_neighbourhood_loses_no_candidate(warehouse, built, monkeypatch):
    with built.read() as db:
        rows = (
            db.sql("""select first_name, last_name, email, phone, company, city, postcode from registrations
                         order by hash(registration_id) limit 40""")
            .to_arrow_table()
            .to_pylist()
        )
    slips = [
        lambda row: {"first_name": row["last_name"], "last_name": row["first_name"]},
        lambda row: row | {"last_name": f"{row['last_name']}e", "email": None, "phone": None},
        lambda row: row | {"last_name": "Newlywed", "email": None, "phone": None},
        lambda row: row | {"first_name": "Quillon", "last_name": None},
        lambda row: {"name": row["first_name"]},
    ]
    lists = [pa.Table.from_pylist([slip(row) for row in rows[n * 8 :][:8]]) for n, slip in enumerate(slips)]
    near = [list(warehouse.match(each)) for each in lists]
    monkeypatch.setattr(lookup, "_neighbourhood", lambda known, *_: np.arange(known.registrations))
    assert near == [list(warehouse.match(each)) for each in lists]
    assert all(any(match.candidates for match in matches) for matches in near[:4])


def test_one_record_comes_with_evidence_that_adds_up(warehouse, known):
    match = warehouse.match_one(known.details[0])
    evidence = match.candidates[0].evidence
    assert (match.status, match.person_id, match.probability) == ("matched", known.ids[0], evidence.probability)
    assert evidence.prior_bits + sum(part.bits for part in evidence.parts) == evidence.posterior_bits
    assert {part.field: part.level for part in evidence.parts}["surname"] == "same"
    assert known.details[0]["email"] in warehouse.explain(match.person_id)


@pytest.mark.parametrize("record", [STRANGER, {"name": None, "email": None}])
def test_nobody_is_unmatched(warehouse, record):
    match = warehouse.match_one(record)
    assert (match.status, match.person_id, match.probability, match.candidates) == ("unmatched", None, 0, ())


def test_the_command_writes_only_its_output_and_an_erased_person_is_gone_at_once(
    warehouse_copy, known, tmp_path, capsys
):
    def state():
        files = (path for path in warehouse_copy.folder.rglob("*") if path.is_file())
        return {path: hashlib.sha256(path.read_bytes()).digest() for path in files}

    rows = [each | {"status": "mine"} for each in (*known.details[:2], STRANGER)]
    with (tmp_path / "list.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    before, place = state(), ["--warehouse", str(warehouse_copy.folder)]
    assert main(["match", str(tmp_path / "list.csv"), "--to", str(tmp_path / "out.csv"), *place]) == 0
    assert state() == before
    assert "2  matched" in capsys.readouterr().out
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8-sig") as file:
        headings, *out = csv.reader(file)
    assert headings == [*known.details[0], "original_status", "person_id", "match_probability", "status"]
    assert [(row[-3], row[-1]) for row in out] == [*((each, "matched") for each in known.ids[:2]), ("", "unmatched")]

    held_open = open_warehouse(warehouse_copy.folder)
    assert held_open.match_one(known.details[0]).status == "matched"
    assert main(["erase", known.ids[0], "--yes", *place]) == 0
    after = held_open.match(tmp_path / "list.csv")
    assert (after[0], after[1].person_id) == (after[2], known.ids[1])

    warehouse_copy.store.unlink()
    assert main(["match", str(tmp_path / "list.csv"), "--to", str(tmp_path / "again.csv"), *place]) == 1
    assert not (tmp_path / "again.csv").exists()
