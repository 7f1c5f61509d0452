"""The blocking checks: pandera's on every table, and those that set a table against the ones it is built from."""

from collections.abc import Callable, Iterator

import dagster as dg

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.reports.latest_audit import show_stopped_run
from badgelink.assets.reports.precision import verdict
from badgelink.assets.schemas.agreements import agreement_faults, rules_for
from badgelink.assets.schemas.validation import table_faults
from badgelink.assets.working.failures import KEPT
from badgelink.assets.working.steps import RESOURCE, SCHEMAS, run_step
from badgelink.assets.working.versions import name_of
from badgelink.assets.working.work import Work

Check = tuple[str, Callable[[Work], list[str]]]  # its description, and a function that gives the faults it finds


def checks_of(table: str) -> dict[str, Check]:
    """A table's checks by name."""
    schema = SCHEMAS[table]
    checks: dict[str, Check] = {
        "contract": (
            "pandera finds the declared columns and types, and that the rows keep their rules.",
            lambda work: table_faults(work.db, schema),
        )
    }
    if rules := rules_for(schema):
        checks["agrees_with_parents"] = (
            " ".join(f"{rule.says}." for rule in rules),
            lambda work: agreement_faults(work.db, schema, work.settings.model.merge_at),
        )
    if table == "registration_people":
        checks["labels_agree"] = ("The labels do not contradict the model.", _label_faults)
    return checks


def checks_on(assets: dg.AssetsDefinition) -> dg.AssetChecksDefinition:
    """A step that checks these assets' tables. Nothing is built on a table until it has passed."""
    specs = [
        dg.AssetCheckSpec(name, asset=key, description=description, blocking=True)
        for key in sorted(assets.keys)
        for name, (description, _) in checks_of(name_of(key)).items()
    ]

    @dg.multi_asset_check(
        name=f"check_{assets.op.name}", specs=specs, can_subset=True, required_resource_keys={RESOURCE}
    )
    def checks(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        yield from run_step(context, lambda work: _run(work, sorted(context.selected_asset_check_keys)))

    return checks


def failure(faults: list[str]) -> BadgelinkError:
    return BadgelinkError("\n  ".join([f"A check failed. {KEPT}", *faults]))


def _run(work: Work, keys: list[dg.AssetCheckKey]) -> Iterator[dg.AssetCheckResult]:
    found = {key: checks_of(name_of(key.asset_key))[key.name][1](work) for key in keys}
    for table in {name_of(key.asset_key) for key in keys}:
        own = [faults for key, faults in found.items() if name_of(key.asset_key) == table]
        if any(own):
            work.ledger.distrust(table)
        elif len(own) == len(checks_of(table)):
            work.ledger.unchecked.pop(table, None)
    for key, faults in found.items():
        description = "\n".join(faults) or None
        yield dg.AssetCheckResult(
            asset_key=key.asset_key, check_name=key.name, passed=not faults, description=description
        )
    if faults := [fault for each in found.values() for fault in each]:
        raise failure(faults)


def _label_faults(work: Work) -> list[str]:
    found = verdict(work.db, work.warehouse)
    if not found.contradicts:
        return []
    show_stopped_run(work.warehouse, found)
    return [found.message]
