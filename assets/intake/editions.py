"""The portfolio folder: which shows and editions it holds, and which of its files are exports.

Each source of contacts is loaded as an edition of the show `contacts`, so it is watched, keyed and guarded like one.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.fields import CONTACTS, SETTINGS_FILE
from badgelink.assets.intake.file_names import says_gate_log, suggests_others

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
LAYOUT = "<show>/<edition>/registrations.csv, where the edition's name starts with its year"
Kind = Literal["registrations", "scans", "checkins", "other"]

_OPT_OUTS = re.compile(r"opt[-_ ]?outs?", re.IGNORECASE)
_YEAR = re.compile(r"[0-9]{4}")
# What Office, LibreOffice, Windows and macOS leave beside a user's files.
_LITTER = re.compile(r"~\$|\.|thumbs\.db$|desktop\.ini$|__macosx$", re.IGNORECASE)


@dataclass(frozen=True)
class SourceFile:
    path: Path
    name: str  # relative to the data folder
    kind: Kind


@dataclass(frozen=True)
class Edition:
    show: str
    name: str
    files: tuple[SourceFile, ...]

    @property
    def key(self) -> str:
        return f"{self.show}/{self.name}"

    @property
    def is_contacts(self) -> bool:
        return self.show == CONTACTS

    @property
    def year(self) -> int:
        """Contacts are taken to be this year's."""
        return date.today().year if self.is_contacts else int(self.name[:4])

    @property
    def fingerprint(self) -> str:
        """Changes when a file is added, removed or written, without reading any."""
        stats = [(file.name, file.path.stat()) for file in self.files]
        marks = [(name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats]
        return hashlib.sha256(repr(marks).encode()).hexdigest()[:16]

    @property
    def changed_at(self) -> float:
        """When one of its files was last written or renamed, in seconds since 1970."""
        return max(file.path.stat().st_ctime for file in self.files)

    def only(self, *kinds: Kind) -> "Edition":
        return Edition(self.show, self.name, tuple(file for file in self.files if file.kind in kinds))


def find_editions(data: Path) -> list[Edition]:
    """Every edition that holds an export, in order of show and name, and then every source of contacts."""
    if not data.is_dir():
        raise BadgelinkError(f"{data} is not a folder. Name the folder that holds {LAYOUT}.")
    shows = [show for show in _folders(data) if show.name.lower() != CONTACTS]
    editions = [_edition(data, folder) for show in shows for folder in _folders(show) if _YEAR.match(folder.name)]
    return [each for each in editions if each.only("registrations", "scans").files] + _contacts(data)


def stray_files(data: Path) -> list[str]:
    """The files that belong to no edition, and so are not read."""
    placed = {file.path for edition in find_editions(data) for file in edition.files} | {data / SETTINGS_FILE}
    placed |= {file.path for file in opt_out_files(data)}
    return [_text(path.relative_to(data).as_posix()) for path in _files(data) if path not in placed]


def opt_out_files(data: Path) -> tuple[SourceFile, ...]:
    """Every file in the folder `opt-outs`, whatever its form."""
    paths = (path for folder in _folders(data) if _OPT_OUTS.fullmatch(folder.name) for path in _files(folder))
    return tuple(SourceFile(path, _text(path.relative_to(data).as_posix()), "other") for path in paths)


def _edition(data: Path, folder: Path) -> Edition:
    files = [
        SourceFile(path, _text(path.relative_to(data).as_posix()), _kind(path.relative_to(folder)))
        for path in _files(folder)
    ]
    return Edition(_text(folder.parent.name), _text(folder.name), tuple(files))


def _contacts(data: Path) -> list[Edition]:
    """A source is a file in the folder `contacts`, or a folder of files there."""
    sources: dict[str, list[SourceFile]] = {}
    for folder in (folder for folder in _folders(data) if folder.name.lower() == CONTACTS):
        for path in (path for path in _files(folder, depth=1) if path.suffix.lower() in SUFFIXES):
            file = SourceFile(path, _text(path.relative_to(data).as_posix()), "registrations")
            sources.setdefault(_text(path.stem if path.parent == folder else path.parent.name), []).append(file)
    return [Edition(CONTACTS, source, tuple(files)) for source, files in sources.items()]


def _text(name: str) -> str:
    """A name unpacked from an old archive need not be UTF-8, which a table's text must be."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _kind(within_edition: Path) -> Kind:
    *folders, name = (part.lower() for part in within_edition.parts)
    if name.endswith(SUFFIXES) and folders == ["scans"]:
        return "scans"
    if name.endswith(SUFFIXES) and not folders and says_gate_log(name):
        return "checkins"
    if name.endswith(SUFFIXES) and not folders and not suggests_others(name):
        return "registrations"  # unless `choosing.py` finds otherwise, on reading it
    return "other"


def _entries(folder: Path) -> list[Path]:
    # By stem first, so that an original comes before its copy.
    entries = (entry for entry in folder.iterdir() if not _LITTER.match(entry.name))
    return sorted(entries, key=lambda entry: (entry.stem, entry.name))


def _folders(folder: Path) -> list[Path]:
    return [entry for entry in _entries(folder) if entry.is_dir()]


def _files(folder: Path, depth: int = 6) -> Iterator[Path]:
    for entry in _entries(folder):
        if entry.is_file():
            yield entry
        elif entry.is_dir() and depth:  # the depth ends a loop of links
            yield from _files(entry, depth - 1)
