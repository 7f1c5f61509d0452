"""The stages of a run, in order, with what each builds and checks. The dbt project says which tables those are."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import pyarrow as pa

from badgelink.assets.linking import STEPS, step_inputs
from badgelink.assets.pipeline.build import Build, Check, Stage
from badgelink.assets.pipeline.checks import Finding, check_accounts, check_table
from badgelink.assets.pipeline.staging import read_editions, take_inventory
from badgelink.assets.pipeline.tables import Table, declared_tables, models, tables_of
from badgelink.assets.reports.precision import verdict
from badgelink.assets.reports.run_report import REPORT_INPUTS, write_report
from badgelink.assets.reports.summary import summarise, summary_text
from badgelink.assets.store.decisions import current_decisions
from badgelink.assets.store.identity.person_ids import assign_person_ids
from badgelink.assets.store.labels import current_labels
from badgelink.assets.store.refusals import remembered_refusals

EXPORTS, REPORT = "exports", "report"
LINKING_INPUTS = ("registrations", "scans", "surname_frequencies", "employer_frequencies", "run_info")


@cache
def stages() -> list[Stage]:
    raw = [table for table in tables_of("intake") if table.is_raw]
    inventory = [table for table in tables_of("intake") if not table.is_raw] + tables_of("run")
    labels = Check("registration_people", "labels_agree", "The labels do not contradict the model.", _check_labels)
    accounts = Check(REPORT, "every_row_accounted_for", "Each row read was set aside or has a person.", _check_accounts)
    return [
        _stage("intake", "Reading the exports", raw, read_editions, inputs=[EXPORTS]),
        _stage("inventory", "Accounting for every file", inventory, take_inventory, [table.name for table in raw]),
        _dbt_stage("staging", "Normalising", models(after_linking=False)),
        _stage("linking", "Linking", tables_of("linkage"), _link, inputs=LINKING_INPUTS),
        _stage("identity", "Assigning person ids", tables_of("identity"), _identify, ["clusters"], also=[labels]),
        _dbt_stage("marts", "Building people and marts", models(after_linking=True)),
        Stage("report", "Writing the report", [REPORT], _report, [accounts], inputs=REPORT_INPUTS),
    ]


def _stage(
    name: str,
    doing: str,
    tables: Sequence[Table],
    run: Callable[[Build], None],
    inputs: Sequence[str] = (),
    also: Sequence[Check] = (),
) -> Stage:
    return Stage(name, doing, [table.name for table in tables], run, [*map(_contract, tables), *also], inputs)


def _dbt_stage(name: str, doing: str, tables: Sequence[Table]) -> Stage:
    stage = _stage(name, doing, tables, lambda build: build.draft.wait_for_dbt())
    return replace(stage, start=lambda build: build.draft.hand_to_dbt(tables))


def _contract(table: Table) -> Check:
    description = "The table has its declared columns and types, and pandera finds that its rows keep their rules."
    return Check(table.name, "contract", description, lambda build: check_table(build.draft.db, table))


def _link(build: Build) -> None:
    inputs = step_inputs(build.plan.settings, current_decisions(build.warehouse), current_labels(build.warehouse))
    with build.draft.holding_little() as db:
        for step in STEPS:
            for name, rows in step(db, **inputs).items():
                build.draft.write(declared_tables()[name], rows)


def _identify(build: Build) -> None:
    clusters = build.draft.db.table("clusters").to_arrow_table()
    rows = assign_person_ids(build.warehouse, build.draft.db, clusters)
    for table in tables_of("identity"):  # the refusals come last, and are read from the tables before them
        found = rows.pop(table.name) if rows else remembered_refusals(build.warehouse, build.draft.db)
        build.draft.write(table, found)


def _write(build: Build, source: str, rows: dict[str, pa.Table]) -> None:
    for table in tables_of(source):
        build.draft.write(table, rows.pop(table.name))  # let go of each, as they are large


def _report(build: Build) -> None:
    summary = summarise(build.draft.db, build.warehouse)
    write_report(build.draft.db, summary, build.draft.files.report)
    build.summary = summary_text(summary)


def _check_labels(build: Build) -> Finding:
    found = verdict(build.draft.db, build.warehouse)
    return Finding([found.message] if found.contradicts else [])


def _check_accounts(build: Build) -> Finding:
    return check_accounts(build.draft.db)
