"""Who can be answered: the exhibitors of an edition, and plain reasons where there is nothing to answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import PurePath

from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.text import listed, printable

_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Exhibitor:
    show: str
    edition: str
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


def find_exhibitors(db: DuckDBPyConnection, show: str, edition: str, name: str | None = None) -> list[Exhibitor]:
    """The edition's exhibitors, or the one that is named."""
    editions = db.execute('select distinct "show", edition from source_files order by all').fetchall()
    show = _pick("show", show, sorted({row[0] for row in editions}))
    edition = _pick(f"edition of {printable(show)}", edition, [row[1] for row in editions if row[0] == show])
    folder = printable(f"{show}/{edition}")
    rows = db.execute(
        """
        select exhibitor, list(source_file order by source_file), sum(rows_accepted), sum(rows_rejected)
        from source_files where "show" = ? and edition = ? and kind = 'scans' group by all order by all
        """,
        [show, edition],
    ).fetchall()
    exhibitors = {row[0]: Exhibitor(show, edition, *row) for row in rows}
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
    if name in (PurePath(file).name for each in exhibitors.values() for file in each.files):
        name = PurePath(name).stem
    return [exhibitors[_pick(f"exhibitor at {folder}", name, list(exhibitors))]]


def _pick(what: str, typed: str, names: Sequence[str]) -> str:
    fitting = [name for name in names if name == typed] or [n for n in names if n.casefold() == typed.casefold()]
    if len(fitting) == 1:
        return fitting[0]
    offered = names if len(names) <= _NAMES_SHOWN else get_close_matches(typed, names, _NAMES_SHOWN, cutoff=0)
    raise BadgelinkError(
        f"The warehouse has no {what} called '{printable(typed)}'. Did you mean {printable(listed(offered, 'or'))}? "
        "Files added since the last `badgelink run` need another run."
    )
