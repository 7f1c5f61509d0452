"""Which of the lists in an edition's folder are its registrations. Any other would count as attendance."""

from dataclasses import replace

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.editions import SUFFIXES, Edition, SourceFile
from badgelink.assets.intake.exports import Export, read_export
from badgelink.assets.intake.file_names import says_registrations, suggests_attendees
from badgelink.assets.settings import Settings

_RENAME = "If its people registered for this edition, start its name with 'registrations'."
_ELSEWHERE = "Scans go in the folder 'scans', and a gate log's name starts with 'checkins'."
_PRESUMED = "Read as registrations. Start its name with 'registrations' to confirm that, or move it out if it is not."


def read_exports(edition: Edition, settings: Settings) -> tuple[dict[SourceFile, Export], dict[SourceFile, str]]:
    """The edition's exports, and for each of its other files the reason why it is none."""
    if edition.is_contacts:
        return {file: read_export(edition, file, settings) for file in edition.files}, {}
    lists, unread = {}, {file: _why_not_opened(file) for file in edition.files if file.kind == "other"}
    for file in edition.only("registrations", "scans").files:
        try:
            lists[file] = read_export(edition, file, settings)
        except BadgelinkError as error:
            if not _is_presumed(file):
                raise
            unread[file] = f"Not read: {str(error).replace(str(file.path), 'it')}"  # a budget must not stop a run

    layouts = {file: (each.columns_read, each.columns_ignored) for file, each in lists.items() if file.kind != "scans"}
    sure = {layout for file, layout in layouts.items() if suggests_attendees(file.path.name)}
    # With no telling name among them, lists of one layout can only be the export. Of two layouts, either could.
    accepted = sure or (set(layouts.values()) if len(set(layouts.values())) == 1 else set())
    for file in filter(_is_presumed, layouts):
        if layouts[file] not in accepted:
            del lists[file]
            unread[file] = f"Not read: neither its name nor its columns show it to be the export. {_RENAME}"
        elif not suggests_attendees(file.path.name):
            lists[file] = replace(lists[file], notes=[*lists[file].notes, _PRESUMED])
    return lists, unread


def _is_presumed(file: SourceFile) -> bool:
    return file.kind == "registrations" and not says_registrations(file.path.name)


def _why_not_opened(file: SourceFile) -> str:
    if file.path.suffix.lower() not in SUFFIXES:
        return f"Not read: an export is saved as one of {', '.join(SUFFIXES)}."
    if file.name.count("/") > 2:
        return "Not read: an export lies directly in the edition's folder, or in its folder 'scans'."
    return f"Not read: its name suggests another kind of list. {_RENAME} {_ELSEWHERE}"
