"""Which feed of changes an export belongs to, and from which place it goes on. No export uses up another feed's."""

import os
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.store.exports import BY_FOLDER, NAMED, VERSION_1_FEED, feeds, last_export
from badgelink.assets.store.identity.marks import MARKS, hasher, part
from badgelink.assets.warehouse import Warehouse


@dataclass(frozen=True)
class Feed:
    key: str
    last: dict[str, pa.Table]  # empty at the start of a feed
    since: str  # from when its changes count, in words


def find_feed(
    warehouse: Warehouse, db: DuckDBPyConnection, folder: Path, name: str | None, is_from_scratch: bool
) -> Feed:
    """The named feed, or else the folder's. A name that is new goes on from the folder's place."""
    of_folder = BY_FOLDER + os.fsencode(folder.resolve()).decode(errors="backslashreplace")
    key, known = NAMED + name.casefold() if name else of_folder, set() if is_from_scratch else feeds(warehouse)
    if key in known and name:
        return Feed(key, last_export(warehouse, key), "since this feed's last export")
    if of_folder in known:
        return Feed(key, last_export(warehouse, of_folder), "since the last export to this folder")
    # Version 1 did not record its folder. So its place goes to any that shows signs of it, and to the first to ask.
    is_first = not any(each.startswith(NAMED) for each in known) if name else known == {VERSION_1_FEED}
    if VERSION_1_FEED in known and (is_first or any(folder.glob("changes.*")) or (folder / "earlier").is_dir()):
        return Feed(key, _version_1_place(warehouse, db), "since the last export that release 0.1.0 made")
    return Feed(key, {}, "from the start of a new feed")


def _version_1_place(warehouse: Warehouse, db: DuckDBPyConnection) -> dict[str, pa.Table]:
    """Its keys were made from ids, so one that has passed to another holder must not read as a split."""
    last = last_export(warehouse, VERSION_1_FEED)

    def same(name: str) -> str:
        return f"{part('old.marks', name)} = {part('new.marks', name)}"

    db.register("old", last["holdings"])
    holdings = f"""
        select person_id, if(
            hasher != {hasher(db)} or {same("given")} and {same("surname")}
                or has_own_email and {same("email")} and ({same("given")} or {same("surname")}),
            registration_key, null) as registration_key
        from old left join (select registration_key, {MARKS} as marks from registrations) new
        using (registration_key)"""
    return last | {"holdings": db.sql(holdings).to_arrow_table()}
