"""An old export left beside its update: the same id and person in two files is one row, and the newer file speaks.

Three things outlast an update: a check-in, a refusal until a yes is dated later and, where it cannot be told which
file is the newer, a cancellation.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cmp_to_key
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from badgelink.assets.fields import DETAILS, NAMES
from badgelink.assets.intake.cells import Column, Mask, mask
from badgelink.assets.intake.recency import compare, version_of
from badgelink.assets.intake.repeats import gist_of, giving_way
from badgelink.assets.warehouse import connect

Positions = NDArray[np.int64]

# For each row, the last one that has its id and either its name or its email. Rows come with the newest file last.
_LAST_VERSIONS = """
with described as (
    select
        position, source_file, {id} as given, lower(email) as email, md5(to_json([{identity}])) as identity,
        regexp_replace(strip_accents(lower(concat({names}))), '[^\\pL\\pN]', '', 'g') as name,
        md5(to_json([{gist}])) as gist, ltrim(phone, '+0') as phone
    from rows
), keyed as (
    select *, coalesce(given, identity || row_number() over (partition by source_file, identity order by gist)) as key
    from described
)
select
    greatest(
        if(name = '' and email is not null, 0, max(position) over (partition by key, name)),
        if(email is null, 0, max(position) over (partition by key, email))
    ) as last,
    hash(gist, coalesce(phone, max(phone) over (partition by key, gist))) as likeness
from keyed order by position
"""


@dataclass(frozen=True)
class Updated:
    rows: pa.Table
    replaced: pa.Table  # source_file, source_line, reason
    notes: dict[str, str] = field(default_factory=dict)  # by file


def apply_updates(files: Mapping[Path, pa.Table], id_column: str) -> Updated:
    """One list from the rows of its files, without those that a newer file changes. Mere copies are left in."""
    given = pa.concat_tables(files.values())
    untouched = Updated(given, giving_way(given[:0], "replaced by", given[:0]))
    versions = [version_of(path, rows) for path, rows in files.items() if len(rows)]
    if len(versions) < 2 or pc.count_distinct(given[id_column]).as_py() == len(given):
        return untouched
    versions.sort(key=cmp_to_key(lambda first, second: compare(first, second)[0]))
    tables = [files[version.path] for version in versions]
    rows = pa.concat_tables(tables)
    age = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    last, likeness = _last_versions(rows, id_column)
    is_old = (age != age[last]) & _in_any_version(last, likeness != likeness[last])
    if not is_old.any():
        return untouched

    notes, is_sure = {}, np.ones(len(rows), bool)
    for old, new in sorted(set(zip(age[is_old].tolist(), age[last][is_old].tolist(), strict=True))):
        is_told = compare(versions[new], versions[old]) == (1, True)
        is_sure[(age == old) & (age[last] == new)] = is_told
        notes[tables[old]["source_file"][0].as_py()] = _note(versions[new].path.name, is_told)
    columns = _with_gaps_filled(rows, tables, age, _newest_of(last, is_old))
    if "has_consent" in columns:
        columns |= _standing(rows, columns, last, is_old, is_sure)
    replaced = giving_way(rows.filter(is_old), "replaced by", rows.take(last[is_old]))
    return Updated(pa.table(columns, schema=rows.schema).filter(~is_old), replaced, notes)


def _last_versions(rows: pa.Table, id_column: str) -> tuple[Positions, NDArray[np.uint64]]:
    """The position of each row's last version, and a number that only rows which say the same have in common."""
    # Without an id, a row is known by its details, its ticket and its time.
    marks = [name for name in (*DETAILS, "attendee_type", "registered_at", "scanned_at") if name in rows.column_names]
    query = _LAST_VERSIONS.format(
        id=id_column, names=", ".join(NAMES), identity=gist_of(marks), gist=gist_of(rows.column_names)
    )
    with connect() as db:
        db.register("rows", rows.append_column("position", pa.arange(0, len(rows))))
        found = db.sql(query).fetchnumpy()
    last = np.asarray(found["last"], np.int64)
    while (last != last[last]).any():  # one update may correct the name, and the next the email
        last = last[last]
    return last, np.asarray(found["likeness"])


def _in_any_version(last: Positions, holds: Mask) -> Mask:
    return np.isin(last, last[holds])


def _newest_of(last: Positions, chosen: Mask) -> Positions:
    """For each row, the position of the newest of its versions that is chosen, or else its own."""
    newest = np.full(len(last), -1)
    np.maximum.at(newest, last[chosen], np.flatnonzero(chosen))
    return np.where(newest[last] < 0, np.arange(len(last)), newest[last])


def _with_gaps_filled(rows: pa.Table, tables: list[pa.Table], age: Positions, previous: Positions) -> dict[str, Column]:
    """An update that leaves out a whole column leaves its values as they were."""
    columns = {}
    for name in rows.column_names:
        lacks = np.array([_lacks(table, name) for table in tables])[age]
        columns[name] = rows[name].take(np.where(lacks, previous, np.arange(len(rows)))) if lacks.any() else rows[name]
    return columns


def _lacks(table: pa.Table, name: str) -> bool:
    if name == "is_cancelled":
        return _lacks(table, "status") and not pc.any(table[name]).as_py()
    # Names are never pieced together from two rows, nor is a date given to another row's answer.
    return name not in (*NAMES, "answered_at", "is_consent_unclear") and table[name].null_count == len(table)


def _standing(
    rows: pa.Table, columns: dict[str, Column], last: Positions, is_old: Mask, is_sure: Mask
) -> dict[str, Column]:
    """The columns in which an older version of a registration can still have the last word."""

    def taken(chosen: Mask, *names: str) -> dict[str, Column]:
        source, is_found = _newest_of(last, chosen), _in_any_version(last, chosen)
        return {name: pc.if_else(is_found, rows[name].take(source), columns[name]) for name in names}

    def unanswered(name: str, time: Column) -> Mask:
        """The refusals that no later yes has ended."""
        is_ended = mask(rows[name])[last] & mask(pc.greater(time.take(last), time))
        return mask(pc.invert(rows[name])) & ~is_ended

    is_unclear = mask(rows["is_consent_unclear"])
    refusals = unanswered("has_consent", pc.coalesce(rows["answered_at"], rows["registered_at"]))
    doubts = refusals & is_unclear & ~(mask(rows["has_consent"])[last] & is_sure)
    is_refused = _in_any_version(last, refusals & ~is_unclear)
    found = taken(
        np.where(is_refused, refusals & ~is_unclear, doubts), "has_consent", "is_consent_unclear", "answered_at"
    )
    found |= taken(unanswered("has_marketing_consent", rows["registered_at"]), "has_marketing_consent")
    found |= taken(mask(rows["is_cancelled"]) & is_old & ~is_sure, "is_cancelled", "status")
    found |= taken(mask(rows["is_checked_in"]), "is_checked_in", "checked_in_at")
    found["is_checked_in"] = pc.and_(found["is_checked_in"], pc.invert(found["is_cancelled"]))
    return found


def _note(newer: str, is_sure: bool) -> str:
    if is_sure:
        return f"{newer} is newer, and speaks where the two differ. Remove this file if that one replaces it."
    return (
        f"It differs from {newer}, and which is newer cannot be told. That one was read, but a cancellation in either "
        "stands. Remove the old file, or put each export's date in its name, as 2026-05-12."
    )
