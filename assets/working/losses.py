"""An unmounted disk or a failed export looks like an edition with fewer rows, and must not be taken for one."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.fields import CONTACTS
from badgelink.assets.text import counted

_MOST_LOST = 0.2  # corrections and cancellations take less than this


@dataclass(frozen=True)
class Size:
    registrations: int = 0
    scans: int = 0

    def __str__(self) -> str:
        return f"{counted(self.registrations, 'registration')} and {counted(self.scans, 'scan')}"


def _as_contacts(size: Size) -> str:
    return counted(size.registrations, "contact")


def sizes_held(db: DuckDBPyConnection) -> dict[str, Size]:
    """The rows that the working database has for each `show/edition`."""
    rows = db.sql("""
        select "show" || '/' || edition, count(registration_key), count(scan_key)
        from (
            select "show", edition, registration_key from raw_registrations
            union all by name select "show", edition, scan_key from raw_scans
        )
        group by all
    """).fetchall()
    return {edition: Size(registrations, scans) for edition, registrations, scans in rows}


def refuse_loss(edition: str, before: Size, now: Size | None) -> None:
    """Raise an error if an edition has gone (`now` is None), or has lost too many of its rows."""
    left = now or Size()
    has_shrunk = (
        left.registrations < (1 - _MOST_LOST) * before.registrations
        or left.registrations + left.scans < (1 - _MOST_LOST) * (before.registrations + before.scans)
        or left.scans == 0 < before.scans
    )
    if has_shrunk:
        in_words = _as_contacts if edition.startswith(f"{CONTACTS}/") else str
        state = (
            f"its files now give {in_words(now)}"
            if now
            else "the data folder now holds no export of it that can be read"
        )
        raise BadgelinkError(
            f"{edition} had {in_words(before)}, and {state}. Put its files right or, if the loss is meant, "
            "confirm it with `badgelink run --accept-loss`, or with `accept_loss: true` in Dagster."
        )
