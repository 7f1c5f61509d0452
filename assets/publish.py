"""The last asset: the report, and with it a new `badgelink.duckdb` for users to read."""

from collections.abc import Iterator

import dagster as dg
import pandera.pyarrow as pandera
from duckdb import DuckDBPyConnection

from badgelink.assets import checks, companies, dbt, editions, exports, people, profiles, scans, stints
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.expiry import expire
from badgelink.assets.publishing import attached, drafting, publish
from badgelink.assets.reports.run_report import REPORT_INPUTS, write_report
from badgelink.assets.reports.summary import summarise
from badgelink.assets.schemas.agreements import account_faults
from badgelink.assets.schemas.tables import is_private
from badgelink.assets.store.identity.person_ids import confirm_person_ids
from badgelink.assets.store.stamps import stamp
from badgelink.assets.text import listed, sql_literal
from badgelink.assets.warehouse import connect
from badgelink.assets.working import steps
from badgelink.assets.working.failures import KEPT
from badgelink.assets.working.ledger import WHOLE
from badgelink.assets.working.opening import REPORT, published_stamp
from badgelink.assets.working.steps import RESOURCE, SCHEMAS, asset_key
from badgelink.assets.working.versions import USES, is_behind, name_of, version_for
from badgelink.assets.working.work import Work

TABLE_ASSETS = [
    asset
    for asset in dg.load_assets_from_modules([exports, dbt, editions, profiles, stints, people, companies, scans])
    if isinstance(asset, dg.AssetsDefinition)
]
_TABLES = [spec for assets in TABLE_ASSETS for spec in assets.specs]
# Publishing waits for every table, whether or not the report reads it.
_LAST_TABLES = {spec.key for spec in _TABLES} - {dep.asset_key for spec in _TABLES for dep in spec.deps}

_REPORT = dg.AssetSpec(
    asset_key(REPORT),
    description="`report.html` and `badgelink.duckdb`, as users read them. It is materialised when they are published.",
    deps=sorted(_LAST_TABLES | set(map(asset_key, REPORT_INPUTS))),
    group_name="report",
    kinds={"python", "duckdb"},
    skippable=True,
    metadata={USES: ["store", "retention"]},
)
_ACCOUNTS = dg.AssetCheckSpec(
    "every_row_accounted_for",
    asset=_REPORT.key,
    description="Each row read was set aside or has a person.",
    blocking=True,
)


@dg.multi_asset(specs=[_REPORT], check_specs=[_ACCOUNTS], can_subset=True, required_resource_keys={RESOURCE})
def report(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
    """Publishes the public tables and the report, by renaming drafts. Then applies any retention period."""

    def step(work: Work) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
        inputs = steps.begin(work, [_REPORT])
        _require_sound_tables(work)
        faults = account_faults(work.db)
        if not faults and context.selected_asset_keys:
            _publish(work)
            expire(work, context.log)
            work.ledger.record(REPORT, WHOLE, version_for(_REPORT, WHOLE, work.ledger, inputs))
            work.ledger.note_publishing(REPORT, published_stamp(work.warehouse))
            yield steps.materialisation(work, _REPORT, {"path": dg.MetadataValue.path(work.warehouse.report)})
        if context.selected_asset_check_keys:
            yield dg.AssetCheckResult(passed=not faults, description="\n".join(faults) or None)
        if faults:
            raise checks.failure(faults)

    yield from steps.run_step(context, step)


def _require_sound_tables(work: Work) -> None:
    """Earlier runs may have built any of the tables, so Dagster's blocking checks alone do not vouch for them all."""
    if behind := sorted(name_of(spec.key) for spec in _TABLES if is_behind(spec, work.ledger)):
        raise BadgelinkError(
            f"Older than the tables that they are built from: {listed(behind)}. "
            f"Materialise them and what follows, or do a `badgelink run`. {KEPT}"
        )
    unchecked = [table for table in SCHEMAS if work.ledger.unchecked.get(table)]
    if faults := [
        fault for table in unchecked for _, check in checks.checks_of(table).values() for fault in check(work)
    ]:
        raise checks.failure(faults)


def _publish(work: Work) -> None:
    with drafting(work.warehouse) as draft:
        with attached(work.db, draft.database) as target:
            work.db.begin()  # or each comment would wait for the disk
            for _, schema in sorted(SCHEMAS.items()):
                if not is_private(schema):
                    _copy(work.db, schema, target)
            work.db.commit()
        with connect(draft.database) as db:
            write_report(db, summarise(db, work.warehouse), draft.report)
            confirm_person_ids(work.warehouse, db)
            stamp(work.warehouse, db)
        publish(draft, work.warehouse)


def _copy(db: DuckDBPyConnection, schema: pandera.DataFrameSchema, target: str) -> None:
    table = f"{target}.{schema.name}"
    db.execute(f"create table {table} as from {schema.name}")
    comments = {f"table {table}": schema.description}
    comments |= {f'column {table}."{name}"': each.description for name, each in schema.columns.items() if each.required}
    db.execute(";".join(f"comment on {what} is {_literal(text)}" for what, text in comments.items()))


def _literal(description: str | None) -> str:
    return sql_literal(" ".join((description or "").split()))
