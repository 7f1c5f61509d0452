"""What assets read beside their parent tables: files, settings and the store. Each has a version, as a table has."""

from collections.abc import Callable, Iterable
from dataclasses import asdict

from badgelink.assets.intake.editions import Edition, opt_out_files, stray_files
from badgelink.assets.store.corrections import standing_corrections
from badgelink.assets.store.database import revision
from badgelink.assets.store.decisions import current_decisions
from badgelink.assets.store.erasures import erasures_version
from badgelink.assets.store.labels import current_labels
from badgelink.assets.store.retention.period import period_of
from badgelink.assets.working.ledger import digest
from badgelink.assets.working.work import Work

EXPORTS = "exports"  # the asset that stands for the data folder
_NOT_FOR_READING = {"model", "schedule", "retention", "segments", "titles", "shows", "attendee_types"}

INPUTS: dict[str, Callable[[Work], object]] = {
    "reading settings": lambda work: work.settings.model_dump(exclude=_NOT_FOR_READING),
    "extra": lambda work: work.settings.extra,
    "shows": lambda work: work.settings.model_dump(include={"shows"}),
    "own words": lambda work: work.settings.model_dump(include={"titles", "attendee_types"}),
    "merge_at": lambda work: work.settings.model.merge_at,
    "review_at": lambda work: work.settings.model.review_at,
    "m_from": lambda work: work.settings.model.m_from,
    "all settings": lambda work: work.settings.model_dump(exclude={"schedule"}),
    "data folder": lambda work: (str(work.data), unread_files(work)),
    "opt-outs": lambda work: (Edition("", "", opt_out_files(work.data)).fingerprint, work.settings.encoding),
    "erasures": lambda work: erasures_version(work.warehouse),
    "decisions": lambda work: current_decisions(work.warehouse),
    "corrections": lambda work: [asdict(each) for each in standing_corrections(work.warehouse)],
    "labels": lambda work: current_labels(work.warehouse),
    "retention": lambda work: _retention(work),
    "store": lambda work: revision(work.warehouse),
}


def _retention(work: Work) -> object:
    """Changes each month, and when an edition that may have held a removal up is no longer in the way."""
    if work.settings.retention is None:
        return None
    cutoff = period_of(work.warehouse, work.settings.retention.months).cutoff
    return str(cutoff), sorted(work.editions), sorted(work.ledger.refused)


def input_versions(work: Work, names: Iterable[str] = INPUTS) -> dict[str, str]:
    return {name: digest(INPUTS[name](work)) for name in names if name in INPUTS}


def file_versions(edition: Edition | None) -> dict[str, str]:
    """The inputs that differ by edition. A new scan file leaves the registrations' version as it was."""
    if edition is None:
        return {}
    return {
        "registration files": edition.only("registrations", "checkins").fingerprint,
        "scan files": edition.only("scans").fingerprint,
        "files": edition.fingerprint,
    }


def files_version(work: Work, edition: str) -> str:
    """Changes when an edition's files do, or the settings by which they are read."""
    return digest(file_versions(work.editions.get(edition)), input_versions(work, ["reading settings"]))


def unread_files(work: Work) -> list[str]:
    """Those in the data folder that belong to no edition. The warehouse may lie there too, and is no input."""
    warehouse = work.warehouse.folder.resolve()
    return [name for name in stray_files(work.data) if not (work.data / name).resolve().is_relative_to(warehouse)]


def everything_version(work: Work, editions: Iterable[str]) -> str:
    """Of all that a refresh of these editions would read."""
    return digest(input_versions(work), {edition: file_versions(work.editions.get(edition)) for edition in editions})
