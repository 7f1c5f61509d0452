"""The ledger says what each table of the working database was built from, so that a run can tell what is stale.

It is a small file beside that database. Losing it loses nothing but time.
"""

import hashlib
import json
from pathlib import Path

from pydantic import BaseModel, ValidationError

from badgelink.assets.files import replacing

WHOLE = ""  # stands where an edition would, for a table that is not built edition by edition


class Ledger(BaseModel):
    code: str = ""  # the fingerprint of the badgelink that built the tables
    versions: dict[str, dict[str, str]] = {}  # by table, then by edition
    unchecked: dict[str, set[str]] = {}  # by table, the editions whose checks have not passed since they were built
    refused: dict[str, str] = {}  # editions that could not be loaded, each with the version of its files then
    extras: list[str] = []  # the headings under [extra] that the rows were read with
    published_rows: str = ""  # the version of the exports that the published warehouse holds
    current_for: str = ""  # what a run last found nothing to do for
    stamps: dict[str, list[int]] = {}  # of the files that it speaks of, to notice when something else changes one

    @classmethod
    def read(cls, path: Path) -> "Ledger":
        """The ledger in this file, or an empty one if the file is missing or damaged."""
        try:
            return cls.model_validate_json(path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return cls()

    def write(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(self.model_dump_json(indent=1), encoding="utf-8")

    def editions(self, table: str) -> dict[str, str]:
        """The version of each edition in a table. Empty if the table has not been built."""
        return self.versions.get(table, {})

    def version(self, table: str) -> str:
        """One version for all of a table."""
        return digest(self.editions(table))

    def record(self, table: str, edition: str, version: str | None) -> None:
        """Note that a table's rows for an edition were written, or with None that it has none any more."""
        versions = self.versions.setdefault(table, {})
        if version is None:
            versions.pop(edition, None)
        else:
            versions[edition] = version
        self.unchecked.setdefault(table, set()).add(edition)
        self.current_for = ""

    def note_publishing(self, report: str, files: list[int]) -> None:
        self.unchecked.pop(report, None)
        self.stamps["published"], self.published_rows = files, self.version("source_files")

    @property
    def has_unpublished_rows(self) -> bool:
        return bool(self.editions("source_files")) and self.published_rows != self.version("source_files")

    def distrust(self, table: str) -> None:
        """Have all of a table checked before it is published, and built again by the next refresh."""
        self.unchecked[table] = set(self.editions(table))
        self.current_for = ""


def digest(*parts: object) -> str:
    """A short name for these values, which may be anything that JSON holds, or small Arrow tables."""
    return hashlib.sha256(
        json.dumps(parts, sort_keys=True, default=lambda table: table.to_pydict()).encode()
    ).hexdigest()[:16]


def stamp(*paths: Path) -> list[int]:
    """Changes when one of these files is written, made or removed."""
    stats = [path.stat() for path in paths if path.exists()]
    return [mark for stat in stats for mark in (stat.st_size, stat.st_mtime_ns)]
