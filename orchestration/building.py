"""A build from its empty draft to its publishing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from badgelink.assets.pipeline.build import Build, explaining_shortages
from badgelink.assets.pipeline.dbt import Dbt
from badgelink.assets.pipeline.draft import Draft
from badgelink.assets.pipeline.plan import Plan, note_run
from badgelink.assets.pipeline.project import TABLES
from badgelink.assets.pipeline.stages import stages
from badgelink.assets.pipeline.staging import start_draft
from badgelink.assets.publishing import publish
from badgelink.assets.store.identity.person_ids import confirm_person_ids
from badgelink.assets.store.stamps import stamp
from badgelink.assets.warehouse import Warehouse


@contextmanager
def building(
    plan: Plan, warehouse: Warehouse, files: Warehouse, dbt: Dbt, announce: Callable[[str], None]
) -> Iterator[Build]:
    """The caller holds the warehouse's lock, and made the plan while holding it."""
    dbt.describe(TABLES)
    draft = Draft(files, dbt)
    build = Build(plan, warehouse, draft, stages(), partial(_publish, plan, draft, warehouse), announce)
    try:
        with explaining_shortages():
            start_draft(build)
        yield build
    finally:
        dbt.close()  # it may still be writing in the draft, which is about to be deleted
        draft.close()


def _publish(plan: Plan, draft: Draft, warehouse: Warehouse) -> None:
    draft.drop_raw()
    confirm_person_ids(warehouse, draft.db)
    stamp(warehouse, draft.db)
    draft.db.execute("checkpoint")
    draft.close()
    publish(draft.files, warehouse)
    note_run(warehouse, plan.inputs)
