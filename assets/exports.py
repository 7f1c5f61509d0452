"""From the data folder's files to rows, with one partition for each edition."""

from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version

import dagster as dg
import pyarrow as pa

from badgelink.assets.schemas.exports import OwnWords, RawRegistrations, RawScans, RejectedRows, RunInfo, SourceFiles
from badgelink.assets.schemas.tables import arrow_schema
from badgelink.assets.settings import Settings
from badgelink.assets.working import steps
from badgelink.assets.working.inputs import EXPORTS, unread_files
from badgelink.assets.working.loading import EditionsRefused, load_editions, notes_on
from badgelink.assets.working.steps import EDITIONS, RESOURCE, Tables, asset_key, table_asset
from badgelink.assets.working.versions import name_of
from badgelink.assets.working.work import Work

exports = dg.AssetSpec(
    asset_key(EXPORTS),
    description="The data folder: registration exports, badge scans and `badgelink.toml`. It is only ever read.",
    group_name="intake",
    kinds={"file"},
)

_FILES = {RawRegistrations: "registration files", RawScans: "scan files", SourceFiles: "files", RejectedRows: "files"}


@dg.multi_asset(
    specs=[
        steps.table_spec(model.to_schema(), [EXPORTS], "intake", uses=[files, "reading settings", "erasures"])
        for model, files in _FILES.items()
    ],
    partitions_def=EDITIONS,
    backfill_policy=dg.BackfillPolicy.single_run(),
    can_subset=True,
    required_resource_keys={RESOURCE},
)
def raw_rows(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult | dg.AssetMaterialization]:
    """Reads the run's editions. One that is broken, or has lost too many rows, fails and keeps the rows it had."""
    yield from steps.run_step(context, lambda work: _load(context, work))


@table_asset(RunInfo, parents=[EXPORTS], group="intake", uses=["all settings", "data folder"])
def run_info(work: Work) -> Tables:
    row = {
        "version": version("badgelink"),
        "data_folder": str(work.data),
        "settings": work.settings.model_dump_json(),
        "merge_at": work.settings.model.merge_at,
        "review_at": work.settings.model.review_at,
        "built_at": datetime.now(UTC).replace(tzinfo=None, microsecond=0),
        "stray_files": unread_files(work),
        "editions_not_loaded": sorted(work.ledger.refused),
    }
    return {"run_info": pa.Table.from_pylist([row])}


@table_asset(OwnWords, parents=[EXPORTS], group="intake", uses=["own words"])
def own_words(work: Work) -> Tables:
    """Gives dbt the settings that correct how words are read, so that no other setting makes its marts stale."""
    return {"own_words": words_in(work.settings)}


def words_in(settings: Settings) -> pa.Table:
    rows = [{"setting": "titles", "typed": typed, **title.model_dump()} for typed, title in settings.titles.items()]
    rows += [
        {"setting": "attendee_types", "typed": typed, "role": role} for typed, role in settings.attendee_types.items()
    ]
    return pa.Table.from_pylist(rows, arrow_schema(OwnWords.to_schema()))


def _load(context: dg.AssetExecutionContext, work: Work) -> Iterator[dg.MaterializeResult | dg.AssetMaterialization]:
    specs = steps.selected_specs(context)
    editions = context.partition_keys
    refusals = load_editions(work, editions, specs, steps.begin(work, specs))
    loaded = [edition for edition in editions if edition not in refusals]
    notes = notes_on(work.db)
    for edition in loaded:
        for note in notes.get(edition, ()):
            context.log.warning(note)
    for spec in specs:
        for edition in loaded:
            metadata = {"needs attention": "\n".join(notes[edition])} if edition in notes else {}
            if refusals:  # a result would count for all of the run's partitions
                yield dg.AssetMaterialization(spec.key, partition=edition, metadata=metadata)
            elif metadata:
                context.add_asset_metadata(metadata, spec.key, edition)
        if not refusals:
            yield steps.materialisation(work, spec, {"dagster/row_count": work.count(name_of(spec.key))})
    if refusals:
        raise EditionsRefused(refusals)
