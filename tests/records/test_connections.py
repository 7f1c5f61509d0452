import duckdb
import pytest

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.warehouse import Warehouse, connect

TOO_LARGE = "create temp table large as select md5(range::varchar) as text from range(1_500_000)"


@pytest.fixture
def warehouse(tmp_path, monkeypatch):
    monkeypatch.setenv("BADGELINK_MEMORY_LIMIT", "30MB")
    monkeypatch.chdir(tmp_path)
    made = Warehouse(tmp_path / "warehouse")
    made.create()
    connect(made.database).close()
    return made


@pytest.mark.parametrize("read_only", [False, True])
def test_a_file_spills_inside_the_warehouse(warehouse, tmp_path, read_only):
    with connect(warehouse.database, read_only=read_only) as db:
        db.execute(TOO_LARGE)
        spilt = {path for path in tmp_path.rglob("*") if path.is_file()} - {warehouse.database}
        assert {path.parent.parent for path in spilt} == {warehouse.folder}


def test_a_database_in_memory_obeys_the_limit_and_never_spills(warehouse):
    with connect() as db, pytest.raises(duckdb.OutOfMemoryException):
        db.execute(TOO_LARGE)


def test_a_limit_that_is_no_amount_is_named(monkeypatch):
    monkeypatch.setenv("BADGELINK_MEMORY_LIMIT", "plenty")
    with pytest.raises(BadgelinkError, match="BADGELINK_MEMORY_LIMIT must be"):
        connect()


@pytest.mark.parametrize(("rows", "limit"), [(10, "1.3 GiB"), (10_000_000, "3.7 GiB")])
def test_the_usual_limit_grows_with_the_portfolio(tmp_path, rows, limit):
    with connect(tmp_path / "sized.duckdb") as db:
        db.execute(f"create table registrations as select true as is_row from range({rows})")
    with connect(tmp_path / "sized.duckdb", read_only=True) as db:
        assert db.sql("select current_setting('memory_limit')").fetchall() == [(limit,)]
