"""Reading files that a test has just written, with the books checked on every read."""

from collections import Counter
from itertools import count

import pytest

from badgelink.assets.intake.editions import find_editions
from badgelink.assets.intake.reader import read_edition
from badgelink.assets.intake.tables import SCHEMAS
from badgelink.assets.settings import load_settings


class Result:
    def __init__(self, tables):
        assert all(getattr(tables, name).schema == schema for name, schema in SCHEMAS.items())
        self.rows = tables.raw_registrations.to_pylist() + tables.raw_scans.to_pylist()
        self.rejected = tables.rejected_rows.to_pylist()
        self.files = tables.source_files.to_pylist()
        self.notes = " ".join(file["note"] or "" for file in self.files).strip()
        accepted = Counter(row["source_file"] for row in self.rows)
        rejected = Counter(row["source_file"] for row in self.rejected)
        for file in self.files:
            name = file["source_file"]
            assert file["rows_accepted"] == accepted[name] or file["kind"] == "checkins"
            assert file["rows_rejected"] == rejected[name] == file["rows_read"] - file["rows_accepted"]

    def __getitem__(self, column):
        return [row[column] for row in self.rows]

    @property
    def content(self):
        """The rows, whatever their order, file and line."""
        return sorted(({k: v for k, v in row.items() if not k.startswith("source_")} for row in self.rows), key=str)

    @property
    def reasons(self):
        return {row["source_line"]: row["reason"] for row in self.rejected}


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """`read(text)` or `read({name: text or bytes}, toml)` reads one edition, expo/2025."""
    root, numbers = tmp_path_factory.mktemp("intake"), count()

    def read(files, toml=""):
        data = root / str(next(numbers))
        for name, content in (files if isinstance(files, dict) else {"registrations.csv": files}).items():
            path = data / "expo" / "2025" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        (data / "badgelink.toml").write_text(toml, encoding="utf-8")
        (edition,) = find_editions(data)
        return Result(read_edition(edition, load_settings(data)))

    return read
