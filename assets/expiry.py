"""Applying the retention period to a warehouse that has just been published."""

import dagster as dg

from badgelink.assets.editions import facts_of
from badgelink.assets.exports import raw_rows
from badgelink.assets.safeguards import safeguard
from badgelink.assets.settings import load_settings
from badgelink.assets.store.database import open_store
from badgelink.assets.store.retention.closed import closed_editions
from badgelink.assets.store.retention.due import find_due
from badgelink.assets.store.retention.period import note_applied, period_of
from badgelink.assets.store.retention.removing import record_removal
from badgelink.assets.working.inputs import file_versions, input_versions
from badgelink.assets.working.versions import USES, name_of, version_for
from badgelink.assets.working.work import Work


def expire(work: Work, log: dg.DagsterLogManager) -> None:
    """Remove whoever is due, if the period is confirmed. That deletes the working database, as any erasure does."""
    if work.settings.retention is None:
        return
    # Somebody may have registered in a file that is not loaded yet, and a trial's cut-off may split people in two.
    if _has_files_to_load(work) or work.settings != load_settings(work.data):
        log.warning("The retention period waits for a run that loads every edition, under the saved settings.")
        return
    period = period_of(work.warehouse, work.settings.retention.months)
    with work.warehouse.read() as db, open_store(work.warehouse, lock=True) as store:
        due = find_due(db, period)
        closing = set(due.editions) - closed_editions(store).keys()
        if period.is_applied and not closing:
            return
        if due.needs_confirming:
            log.warning(due.request)
            return
        note_applied(store, period)
        if not (due.people or due.scans or closing):
            return
        facts = facts_of(db)
        record_removal(store, db, {name: facts.get(name) for name in sorted(closing)})
    log.info(str(due))
    work.announce("retention")
    work.close()
    safeguard(work.warehouse)


def _has_files_to_load(work: Work) -> bool:
    inputs = input_versions(work, {name for spec in raw_rows.specs for name in spec.metadata[USES]})
    return bool(work.ledger.refused) or any(
        version_for(spec, name, work.ledger, inputs | file_versions(work.editions.get(name)))
        != work.ledger.editions(name_of(spec.key)).get(name)
        for spec in raw_rows.specs
        for name in work.known_editions
    )
