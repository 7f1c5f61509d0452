"""Each rule of a declaration fails when it is broken, and says so without quoting the data."""

import duckdb
import pytest

from badgelink.assets.pipeline.checks import check_accounts, check_table
from badgelink.assets.pipeline.tables import Column, Table

COLUMNS = [
    Column("email", "varchar", "", {"required": True, "unique": True}),
    Column("status", "varchar", "", {"values": ["matched", "review"]}),
    Column("bits", "decimal(9, 2)", "", {"min": 0, "max": 10}),
    Column("show", "varchar", "", {}),
    Column("line", "integer", "", {}),
]
GUESTS = Table("guests", "", "test", None, "staging", [], {"key": ["show", "line"]}, COLUMNS)


@pytest.fixture
def db():
    with duckdb.connect() as db:
        db.execute("""
            create table guests (email varchar, status varchar, bits decimal(9, 2), "show" varchar, line integer);
            insert into guests
            values ('ada@x.example', 'matched', 0, 'expo', 1), ('bo@x.example', null, null, 'expo', 2)
        """)
        yield db


def test_a_sound_table_passes_and_is_counted(db):
    finding = check_table(db, GUESTS)
    assert (finding.faults, finding.rows) == ([], 2)


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("update guests set email = null where line = 1", "email must have a value (cases: 1)"),
        ("update guests set email = 'ada@x.example'", "email must be unique (cases: 1)"),
        ("update guests set status = 'Ada Quill'", "status must be one of ['matched', 'review'] (cases: 2)"),
        ("update guests set bits = -0.01 where line = 1", "bits must be at least 0 (cases: 1)"),
        ("update guests set bits = 10.01 where line = 1", "bits must be at most 10 (cases: 1)"),
        ("update guests set line = 1", "show, line must be unique together (cases: 1)"),
        ("alter table guests drop status", "status is missing"),
        ("alter table guests add phone varchar", "phone is not declared"),
        ("alter table guests alter line type bigint", "line must be integer, and is bigint"),
    ],
)
def test_a_broken_rule_is_named(db, damage, fault):
    db.execute(damage)
    assert check_table(db, GUESTS).faults == [f"guests: {fault}"]


@pytest.mark.parametrize("table", ["registration_people", "scan_matches"])
def test_a_lost_row_is_noticed(warehouse_copy, table):
    with duckdb.connect(warehouse_copy.database) as db:
        assert check_accounts(db).faults == []
        db.execute(f"delete from {table} where rowid = 0")
        assert "differ from its results" in check_accounts(db).faults[0]
