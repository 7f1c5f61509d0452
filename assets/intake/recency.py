"""Which of two exports of one list is the newer. No sign is sure alone: copying a file resets when it was saved."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

_DATE_IN_NAME = re.compile(r"(?<!\d)(20\d\d)[-_. ]?(0[1-9]|1[0-2])[-_. ]?([0-3]\d)(?:[-_ T]?(\d\d)[-_.:h]?(\d\d))?")
_SAVED_TOGETHER = 2.0  # seconds within which files were copied or unpacked, and not exported


@dataclass(frozen=True)
class Version:
    path: Path
    times: pa.ChunkedArray  # the latest time in each row

    @property
    def named_date(self) -> tuple[str, ...] | None:
        return match.groups("") if (match := _DATE_IN_NAME.search(self.path.stem)) else None

    @property
    def latest(self) -> datetime | None:
        return pc.max(self.times).as_py()


def version_of(path: Path, rows: pa.Table) -> Version:
    times = [column for column in rows.columns if pa.types.is_timestamp(column.type)]
    return Version(path, pc.max_element_wise(*times))


def compare(first: Version, second: Version) -> tuple[int, bool]:
    """1 if the first seems the newer, and -1 if the second does; and whether that can be relied on."""
    if first.named_date and second.named_date and first.named_date != second.named_date:
        return (1 if first.named_date > second.named_date else -1), True
    gap = first.path.stat().st_mtime - second.path.stat().st_mtime
    by_rows = _goes_on_from(first, second) - _goes_on_from(second, first)
    by_saving = (gap > _SAVED_TOGETHER) - (gap < -_SAVED_TOGETHER)
    if by_rows or by_saving:
        return by_rows or by_saving, by_rows != -by_saving
    # A guess: an update tends to have more rows, and a longer name, such as "registrations (1)".
    sizes = [(len(each.times), len(each.path.stem), each.path.name) for each in (first, second)]
    return (1 if sizes[0] > sizes[1] else -1), False


def _goes_on_from(later: Version, earlier: Version) -> bool:
    """Whether one list runs past the end of the other. A short list of corrections ends anywhere, and shows nothing."""
    end, later_end = earlier.latest, later.latest
    if end is None or later_end is None or later_end.replace(second=0) <= end.replace(second=0):
        return False
    return 5 * len(earlier.times) >= 4 * (pc.sum(pc.less_equal(later.times, end)).as_py() or 0)
