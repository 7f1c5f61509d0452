"""What a data team sees in Dagster."""

import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import dagster as dg
import pytest

from badgelink.assets.schemas.tables import is_private
from badgelink.assets.warehouse import Warehouse
from badgelink.assets.working.steps import EDITIONS, SCHEMAS, asset_key
from badgelink.orchestration.definitions import definitions_for
from badgelink.orchestration.reference import table_reference
from tests.orchestration.helpers import Deployment, editions_of, history, materialised, query, write_export

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def definitions(portfolio, built):
    return definitions_for(portfolio.data, built)


@pytest.fixture(scope="module")
def specs(definitions):
    return {spec.key.path[-1]: spec for spec in definitions.resolve_all_asset_specs()}


@pytest.fixture(scope="module")
def parents(specs):
    return {name: {dep.asset_key.path[-1] for dep in spec.deps} for name, spec in specs.items()}


def test_one_graph_leads_from_the_exports_and_the_seeds_to_the_report(parents):
    seeds = {seed.stem for seed in CHECKOUT.glob("dbt_project/seeds/*.csv")}
    assert {name for name in parents if not parents[name]} == {"exports", *seeds}
    assert set(parents) - set().union(*parents.values()) == {"report"}
    path = "registrations employers employer_candidates employer_weights employer_scores stints career_candidates"
    path = [*path.split(), "career_weights", "career_scores", "clusters", "registration_people", "people"]
    assert all(parent in parents[child] for parent, child in pairwise(path))


def test_every_asset_is_described_and_has_a_blocking_check(definitions, specs):
    steps = [*definitions.asset_checks, *(each for each in definitions.assets if isinstance(each, dg.AssetsDefinition))]
    checked = {check.asset_key.path[-1] for step in steps for check in step.check_specs if check.blocking}
    assert checked == set(specs) - {"exports"}
    assert all(spec.description for spec in specs.values())
    assert all(column.description for schema in SCHEMAS.values() for column in schema.columns.values())


def test_every_dbt_model_has_column_lineage(specs):
    models = {model.stem for model in CHECKOUT.glob("dbt_project/models/marts/*.sql")}
    lineage = {name: specs[name].metadata["dagster/column_lineage"].deps_by_column for name in models}
    assert all(any(columns.values()) for columns in lineage.values())
    assert lineage["registrations"]["city"] == [dg.TableColumnDep(asset_key("raw_registrations"), "city")]


def test_each_published_column_is_listed_and_has_its_description_as_a_comment(built):
    found = query(
        built,
        "select table_name, column_name, comment from duckdb_columns() where not internal and schema_name = 'main'",
    )
    public = [schema for schema in SCHEMAS.values() if not is_private(schema)]
    assert {row[:2] for row in found} == {(schema.name, column) for schema in public for column in schema.columns}
    assert not {"raw_registrations", "employer_scores"} & {row[0] for row in found}
    assert all(comment == " ".join(SCHEMAS[table].columns[name].description.split()) for table, name, comment in found)
    assert query(built, "select tags.storage_version from duckdb_databases() where not internal") == [("v1.4.0+",)]


def test_a_run_from_the_command_line_records_rows_and_partitions(portfolio, warehouse_copy, specs):
    with history(warehouse_copy) as instance:
        counted = instance.get_latest_materialization_event(asset_key("people")).asset_materialization.metadata
        assert instance.get_materialized_partitions(asset_key("scans")) == set(editions_of(portfolio.data))
    assert [(counted["dagster/row_count"].value,)] == query(warehouse_copy, "select count(*) from people")
    assert specs["registrations"].partitions_def == specs["scans"].partitions_def == EDITIONS


def test_an_asset_of_each_step_is_built_alone_from_its_stored_parents(definitions, portfolio, warehouse_copy):
    steps = [each for each in definitions.assets if isinstance(each, dg.AssetsDefinition)]
    edition = editions_of(portfolio.data)[-1]
    site = Deployment(portfolio.data, warehouse_copy, dg.DagsterInstance.ephemeral())
    site.instance.add_dynamic_partitions(EDITIONS.name, [edition])
    for spec in (max(step.specs, key=lambda spec: spec.key) for step in steps):
        name, partition = spec.key.path[-1], spec.partitions_def and edition
        if name in ("report", "run_info"):
            continue
        with site.work() as work:
            rows = work.db.sql(f"select count(*), sum(hash(t::varchar)) from {name} t").fetchall()
            work.db.execute(
                f"delete from {name}" + f""" where "show" || '/' || edition = '{edition}'""" * bool(partition)
            )
        assert materialised(site.instance, [site.materialise(name, edition=partition)]) == {(name, partition)}
        with site.work() as work:
            assert work.db.sql(f"select count(*), sum(hash(t::varchar)) from {name} t").fetchall() == rows, name
    assert site.materialise("report").success


def test_the_manuals_table_reference_is_current():
    page = CHECKOUT / "docs" / "tables.md"
    assert page.read_text() == table_reference(), "python -m badgelink.orchestration.reference > docs/tables.md"


def test_the_schedule_follows_the_settings(tmp_path):
    write_export(tmp_path, "expo/2024", ["1,Ada,Quill,,"])
    (tmp_path / "badgelink.toml").write_text('[schedule]\ncron = "30 4 * * 1"\ntimezone = "Europe/Berlin"')
    (schedule,) = definitions_for(tmp_path, Warehouse(tmp_path / "warehouse")).schedules
    assert (schedule.cron_schedule, schedule.execution_timezone) == ("30 4 * * 1", "Europe/Berlin")


def dagster(*words, cwd):
    done = subprocess.run([Path(sys.executable).with_name("dagster"), *words], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_dagster_validates_the_checkout_with_no_variables_set(tmp_path):
    for name in ("pyproject.toml", "dagster.yaml"):
        shutil.copy(CHECKOUT / name, tmp_path)
    dagster("definitions", "validate", cwd=tmp_path)


def test_the_manuals_recipe_for_your_own_deployment_publishes(tmp_path, monkeypatch):
    manual = (CHECKOUT / "docs" / "dagster.md").read_text().partition("## In your own deployment")[2]
    location = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1].replace("/srv/badgelink", str(tmp_path))
    (tmp_path / "badgelink_location.py").write_text(location)
    write_export(tmp_path / "data", "expo/2024", ["1,Ada,Quill,,"])
    shutil.copy(CHECKOUT / "orchestration" / "dagster.yaml", tmp_path)
    with dg.DagsterInstance.from_config(str(tmp_path)) as instance:
        instance.add_dynamic_partitions(EDITIONS.name, ["expo/2024"])  # as the sensor does
    monkeypatch.setenv("DAGSTER_HOME", str(tmp_path))
    monkeypatch.setenv("DBT_TARGET", "the team's own")
    tags = '{"dagster/partition": "expo/2024"}'
    dagster("job", "execute", "-f", "badgelink_location.py", "-j", "badgelink_refresh", "--tags", tags, cwd=tmp_path)
    assert query(Warehouse(tmp_path / "warehouse"), "select last_name from people") == [("Quill",)]
