"""What a data team sees in Dagster, and when its schedule and sensor start a run."""

import shutil
from graphlib import TopologicalSorter
from pathlib import Path

import dagster as dg
import pytest

from badgelink.assets.pipeline.plan import note_run, plan_run
from badgelink.assets.pipeline.reference import table_reference
from badgelink.assets.pipeline.specs import EDITIONS, asset_key
from badgelink.assets.pipeline.tables import declared_tables
from badgelink.assets.warehouse import Warehouse
from badgelink.orchestration.definitions import definitions_for
from tests.orchestration.helpers import write_export


@pytest.fixture(scope="module")
def definitions(portfolio, built):
    return definitions_for(portfolio.data, built)


@pytest.fixture(scope="module")
def specs(definitions):
    return {spec.key: spec for spec in definitions.resolve_all_asset_specs()}


def test_one_graph_leads_from_the_exports_to_the_report(specs):
    parents = {key: {dep.asset_key for dep in spec.deps} for key, spec in specs.items()}
    seeds = {asset_key(name) for name, table in declared_tables().items() if table.materialized == "seed"}
    assert {key for key in TopologicalSorter(parents).static_order() if not parents[key]} - seeds == {
        asset_key("exports")
    }
    assert set(specs) - set().union(*parents.values()) == {asset_key("report")}


def test_every_asset_is_described_and_has_a_blocking_check(definitions, specs):
    steps = [each for each in definitions.assets if isinstance(each, dg.AssetsDefinition)]
    checked = {check.asset_key for step in steps for check in step.check_specs if check.blocking}
    assert checked == set(specs) - {asset_key("exports")}
    assert all(spec.description for spec in specs.values())
    for table in declared_tables().values():
        assert all(column.description for column in table.columns), table.name


def test_every_dbt_model_has_column_lineage(specs):
    lineage = {
        name: specs[asset_key(name)].metadata["dagster/column_lineage"].deps_by_column
        for name, table in declared_tables().items()
        if not table.source and table.materialized != "seed"
    }
    assert all(any(columns.values()) for columns in lineage.values())
    assert dg.TableColumnDep(asset_key("raw_registrations"), "email") in lineage["registrations"]["email"]


def test_a_run_from_the_command_line_records_rows_and_partitions(built, tmp_path):
    with dg.DagsterInstance.from_config(str(shutil.copytree(built.folder / "dagster", tmp_path / "home"))) as instance:
        counted = instance.get_latest_materialization_event(asset_key("people")).asset_materialization.metadata
        partitions = instance.get_materialized_partitions(asset_key("raw_registrations"))
    with built.read() as db:
        assert counted["dagster/row_count"].value == len(db.table("people"))
        assert len(partitions) == len(db.table("edition_attendance"))


def test_the_manuals_table_reference_is_current():
    page = Path(__file__).parents[2] / "docs" / "tables.md"
    assert page.read_text() == table_reference(), "python -m badgelink.assets.pipeline.reference > docs/tables.md"


def test_the_schedule_follows_the_settings_and_asks_for_what_changed(tmp_path):
    data = tmp_path / "data"
    write_export(data, "expo/2024", ["1,Ada,Quill,,"])
    (data / "badgelink.toml").write_text('[schedule]\ncron = "30 4 * * 1"\ntimezone = "Europe/Berlin"')
    (schedule,) = definitions_for(data, Warehouse(tmp_path / "warehouse")).schedules
    assert (schedule.cron_schedule, schedule.execution_timezone) == ("30 4 * * 1", "Europe/Berlin")
    with dg.instance_for_test() as instance:
        assert schedule(dg.build_schedule_context(instance)).tags["dagster/partition"] == "expo/2024"


def test_the_schedule_rests_when_nothing_changed(definitions):
    with dg.instance_for_test() as instance:
        assert isinstance(definitions.schedules[0](dg.build_schedule_context(instance)), dg.SkipReason)


def test_the_sensor_waits_until_an_export_has_finished_arriving(tmp_path):
    data, warehouse = tmp_path / "data", Warehouse(tmp_path / "warehouse")
    write_export(data, "expo/2023", ["1,Ada,Quill,,"])
    note_run(warehouse, plan_run(data, warehouse).inputs)
    (sensor,) = definitions_for(data, warehouse).sensors
    with dg.instance_for_test() as instance:
        context = dg.build_sensor_context(instance)
        for rows in (["1,Ada,Qu"], ["1,Ada,Quill,,", "2,Bo,Rook,,"]):
            write_export(data, "expo/2024", rows)
            assert isinstance(sensor(context), dg.SkipReason)
        arrived = sensor(context)
        assert arrived.tags["dagster/partition"] == "expo/2024"
        assert sensor(context).run_key == arrived.run_key

        note_run(warehouse, plan_run(data, warehouse).inputs)
        assert isinstance(sensor(context), dg.SkipReason)
        shutil.rmtree(data / "expo" / "2024")
        assert isinstance(sensor(context), dg.SkipReason)
        assert sensor(context).run_key != arrived.run_key
        assert instance.get_dynamic_partitions(EDITIONS.name) == ["expo/2023"]
