"""Who can be answered: the exhibitors of an edition, and plain reasons where there is nothing to answer."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import PurePath

from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.fields import CONTACTS
from badgelink.assets.text import listed, printable

_NAMES_SHOWN = 12
_STEM_BYTES = 120

# A file of several exhibitors has none of its own in source_files, and its rows that were set aside are nobody's.
_EXHIBITORS = """
    select exhibitor, list(distinct source_file order by source_file), sum(scans), sum(set_aside)
    from (
        select exhibitor, source_file, count(*) as scans, 0 as set_aside
        from scans where "show" = $show and edition = $edition group by all
        union all
        select exhibitor, source_file, 0, rows_rejected
        from source_files where "show" = $show and edition = $edition and exhibitor is not null
    )
    group by exhibitor order by exhibitor
"""


@dataclass(frozen=True)
class Exhibitor:
    show: str
    edition: str
    stem: str  # how the names of their page and workbook start
    name: str
    files: list[str]
    scans: int
    rows_set_aside: int

    @property
    def why_empty(self) -> str:
        files = printable(listed(self.files))
        if self.rows_set_aside:
            return f"{files} holds no usable scans: every row was set aside. The table rejected_rows says why."
        return f"{files} holds no scans. Ask the exhibitor for their export again, then repeat `badgelink run`."


def find_edition(db: DuckDBPyConnection, show: str, edition: str) -> tuple[str, str]:
    """The show and edition as the warehouse spells them."""
    query = 'select distinct "show", edition from source_files where "show" != ? order by all'
    editions = db.execute(query, [CONTACTS]).fetchall()
    show = pick("show", show, sorted({row[0] for row in editions}))
    return show, pick(f"edition of {printable(show)}", edition, [row[1] for row in editions if row[0] == show])


def find_exhibitors(db: DuckDBPyConnection, show: str, edition: str, name: str | None = None) -> list[Exhibitor]:
    """The edition's exhibitors, or the one that is named."""
    show, edition = find_edition(db, show, edition)
    folder = printable(f"{show}/{edition}")
    rows = db.execute(_EXHIBITORS, {"show": show, "edition": edition}).fetchall()
    stems = file_stems([row[0] for row in rows])
    exhibitors = {row[0]: Exhibitor(show, edition, stems[row[0]], *row) for row in rows}
    if not exhibitors:
        raise BadgelinkError(
            f"{folder} has no scans. Put each exhibitor's file in {folder}/scans/, then repeat `badgelink run`."
        )
    if not db.execute('from registrations where "show" = ? and edition = ? limit 1', [show, edition]).fetchall():
        raise BadgelinkError(
            f"{folder} has scans but no registrations to match them with. "
            f"Add {folder}/registrations.csv, then repeat `badgelink run`."
        )
    if name is None:
        return list(exhibitors.values())
    by_file = [each for each in exhibitors.values() if name in (PurePath(file).name for file in each.files)]
    if by_file and name not in exhibitors:
        return by_file
    return [exhibitors[pick(f"exhibitor at {folder}", name, list(exhibitors))]]


def file_stems(names: Sequence[str]) -> dict[str, str]:
    """For each exhibitor's name, one that is safe for a file and that no disk takes for another's."""
    safe = {name: re.sub(r'^\.|[\\/:*?"|\x00-\x1f]', "_", name) for name in names}
    safe = {name: stem.encode()[:_STEM_BYTES].decode(errors="ignore") for name, stem in safe.items()}
    on_disk = {name: unicodedata.normalize("NFKD", stem).casefold() for name, stem in safe.items()}
    uses = Counter(on_disk.values())
    return {
        name: stem if uses[on_disk[name]] == 1 else f"{stem}~{hashlib.sha256(name.encode()).hexdigest()[:8]}"
        for name, stem in safe.items()
    }


def pick(what: str, typed: str, names: Sequence[str]) -> str:
    """The one of these names that was typed, whatever its case. `what` says in the error what it is the name of."""
    fitting = [name for name in names if name == typed] or [n for n in names if n.casefold() == typed.casefold()]
    if len(fitting) == 1:
        return fitting[0]
    offered = names if len(names) <= _NAMES_SHOWN else get_close_matches(typed, names, _NAMES_SHOWN, cutoff=0)
    offer = f"Did you mean {printable(listed(offered, 'or'))}? " if offered else ""
    raise BadgelinkError(
        f"The warehouse has no {what} called '{printable(typed)}'. {offer}"
        "Files added since the last `badgelink run` need another run."
    )
