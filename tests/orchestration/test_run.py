"""`badgelink run` on little input, bad input and its own faults."""

import os

import dagster as dg
import pyarrow as pa
import pytest

from badgelink.app.cli import main
from badgelink.assets import people, profiles
from badgelink.assets.warehouse import Warehouse
from badgelink.assets.working.steps import asset_key
from tests.orchestration.helpers import files_holding, query, write_export

ADA = "1,Ada,Quillfeather,ada@quill.example,Quill Ltd"


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path / "it's a [ware]house")


def test_an_empty_folder_is_told_the_layout(badgelink, data, warehouse):
    done = badgelink("run", data, "--warehouse", warehouse.folder, check=False)
    assert done.returncode == 1
    assert "holds no exports" in done.stderr and "<show>/<edition>/registrations.csv" in done.stderr
    assert not warehouse.folder.exists()


def test_a_header_alone_is_named(badgelink, data, warehouse):
    write_export(data, "expo/2024", [])
    done = badgelink("run", data, "--warehouse", warehouse.folder, check=False)
    assert done.returncode == 1
    assert "holds no registrations" in done.stderr and "expo/2024/registrations.csv" in done.stderr
    assert not warehouse.database.exists()


def test_one_row_is_one_person_whose_details_are_only_in_the_database(badgelink, data, warehouse):
    write_export(data, "expo/2024", [ADA])
    (data / "notes.docx").touch()
    (data / os.fsdecode(b"caf\xe9.txt")).touch()
    done = badgelink("run", data, "--warehouse", warehouse.folder, installed=True)
    assert query(warehouse, "select last_name from people") == [("Quillfeather",)]
    assert "notes.docx" in done.stdout
    assert query(warehouse, "from duckdb_tables() where table_name like 'raw_%'") == []
    assert files_holding(warehouse.folder, "Quillfeather") <= {"badgelink.duckdb", "report.html"}
    assert "Nothing has changed" in badgelink("run", data, "--warehouse", warehouse.folder).stdout


@pytest.mark.parametrize(
    ("settings", "options", "message"),
    [
        ("", ["--merge-at", "90"], "is not a probability"),
        ("", ["--only", "exp"], "The editions are expo/2024"),
        ('[schedule]\ncron = "nightly"', [], "is not a cron expression"),
    ],
)
def test_a_mistake_is_explained(badgelink, data, warehouse, settings, options, message):
    write_export(data, "expo/2024", [ADA])
    (data / "badgelink.toml").write_text(settings)
    assert message in badgelink("run", data, "--warehouse", warehouse.folder, *options, check=False).stderr
    assert not warehouse.database.exists()


def test_a_failed_check_publishes_nothing(portfolio, warehouse_copy, monkeypatch, capsys):
    def twice(*args):
        tables = assign(*args)
        return tables | {"registration_people": pa.concat_tables([tables["registration_people"]] * 2)}

    assign = people.assign_person_ids
    monkeypatch.setattr(people, "assign_person_ids", twice)
    before = warehouse_copy.database.read_bytes(), warehouse_copy.report.read_bytes()

    assert main(["run", str(portfolio.data), "--warehouse", str(warehouse_copy.folder), "--merge-at", "0.9"]) == 1

    message = capsys.readouterr().err
    assert "A check failed" in message and "registration_people:" in message and "must be unique" in message
    assert (warehouse_copy.database.read_bytes(), warehouse_copy.report.read_bytes()) == before
    with dg.DagsterInstance.from_config(str(warehouse_copy.folder / "dagster")) as instance:
        assert instance.get_runs(limit=1)[0].status == dg.DagsterRunStatus.FAILURE
        check = dg.AssetCheckKey(asset_key("registration_people"), "contract")
        assert instance.get_latest_asset_check_evaluation_record(check).status.value == "FAILED"


def test_an_error_that_quotes_a_person_stays_out_of_the_logs(data, warehouse, monkeypatch):
    monkeypatch.setattr(profiles, "row_order", lambda db, *_: db.execute("select last_name::int from registrations"))
    write_export(data, "expo/2024", [ADA])
    with pytest.raises(Exception, match="Quillfeather"):
        main(["run", str(data), "--warehouse", str(warehouse.folder)])
    assert files_holding(warehouse.folder / "dagster", "ConversionException")
    assert files_holding(warehouse.folder, "Quillfeather") <= {"badgelink.duckdb"}
