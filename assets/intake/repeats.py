"""One id for each row, and each row once, whatever the order of the rows and the files.

An id belongs to a folder's registrations, or to one exhibitor's scans. Decisions and person ids hang on it, so an
id must never pass from one person to another when an export is replaced.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.arrow import with_columns
from badgelink.assets.fields import DETAILS, NAMES
from badgelink.assets.warehouse import connect

# For a row without an id, one is made from its details. It says nothing of which registration the row is.
MADE_UP_ID = re.compile(r"[0-9a-f]{12}-\d+")
_PLACE = ("show", "edition", "exhibitor", "source_file", "source_line")

_AS_NUMBER = "ltrim({}, '+0')"
_TO_THE_MINUTE = "date_trunc('minute', {})"
# A copy that has been through Excel has lost leading zeros, seconds and long phone numbers, and is still a copy.
_AFTER_EXCEL = {
    **dict.fromkeys(("badge_id", "postcode"), _AS_NUMBER),
    **dict.fromkeys(("registered_at", "checked_in_at", "scanned_at"), _TO_THE_MINUTE),
}

# Rows with no id that are alike within one file are separate tickets. The same rows in another file are a copy,
# and of a row's copies the fullest is kept.
_SETTLE = """
with hashed as (
    select
        position, source_file, {id} as given, ltrim(phone, '+0') as phone_digits,
        to_json([{content}])::varchar as content,
        md5(to_json([{gist}])) as gist,
        left(md5(to_json([{identity}])), 12) as identity,
        lower(concat_ws(' ', {names})) as name,
        {time} as happened_at
    from rows
), restored as (
    select
        *,
        concat(gist, coalesce(phone_digits, max(phone_digits) over (partition by given, gist))) as likeness,
        (-length(replace(content, 'null', '')), -second(happened_at), content, position) as loss
    from hashed
), numbered as (
    select
        *,
        case when given is null then row_number() over (partition by source_file, given, likeness order by loss) end
            as ticket
    from restored
), originals as (
    select *, first(position) over (partition by given, likeness, ticket order by loss) as original
    from numbered
), kept as (
    select
        position, given, identity,
        row_number() over (partition by given order by happened_at, content, position) as version,
        row_number() over (partition by given, identity order by happened_at, content, position) as occurrence,
        min(name) over (partition by given) = max(name) over (partition by given) as is_one_person
    from originals
    where original = position
)
select
    originals.original,
    case
        when kept.given is null then kept.identity || '-' || occurrence
        when is_one_person and version = 1 then kept.given
        else kept.given || '~' || kept.identity || '-' || occurrence
    end as id
from originals
left join kept using (position)
order by originals.position
"""


@dataclass(frozen=True)
class Settled:
    rows: pa.Table
    repeats: pa.Table  # source_file, source_line, reason
    renamed: dict[str, int]  # for each file, how many of its rows share an id with a different row


def settle(rows: pa.Table, id_column: str) -> Settled:
    ids = rows[id_column]
    if _are_distinct(ids):
        return Settled(rows, giving_way(rows[:0], "repeats", rows[:0]), {})
    with connect() as db:
        db.register("rows", rows.append_column("position", pa.arange(0, len(rows))))
        verdicts = db.sql(_query(rows.column_names, id_column)).to_arrow_table()
    is_repeat = pc.is_null(verdicts["id"])
    originals = rows.take(verdicts["original"].filter(is_repeat))
    renamed = pc.value_counts(rows["source_file"].filter(pc.not_equal(ids, verdicts["id"])))
    settled = with_columns(rows, **{id_column: verdicts["id"]})
    return Settled(
        settled.filter(pc.invert(is_repeat)),
        giving_way(rows.filter(is_repeat), "repeats", originals),
        {count["values"]: count["counts"] for count in renamed.to_pylist()},
    )


def gist_of(columns: Iterable[str]) -> str:
    """SQL for the values that a row has in common with its copies. A phone number may be lost, so is none of them."""
    kept = (column for column in columns if column not in (*_PLACE, "phone"))
    return ", ".join(f"{_AFTER_EXCEL.get(column, '{}').format(column)}::varchar" for column in kept)


def _are_distinct(ids: pa.ChunkedArray) -> bool:
    if ids.null_count:
        return False
    # Most exports come in order of id, which is quicker to see than that no two are alike.
    return len(ids) < 2 or pc.all(pc.less(ids[:-1], ids[1:])).as_py() or len(pc.unique(ids)) == len(ids)


def _query(columns: list[str], id_column: str) -> str:
    # A status or a time may change in a later export of the same registration, so neither is part of its identity.
    # Extras are, but only where nothing better tells namesakes apart, so that a change to [extra] moves few ids.
    identity = list(DETAILS)
    if id_column == "scan_id":  # a scan may have nothing but the id of a registration
        identity[0] = f"coalesce(badge_id, if(concat({', '.join(NAMES)}) = '', registration_id, null))"
    if "extras" in columns:
        identity.append("case when coalesce(email, phone, badge_id) is null then extras::varchar end")
    stored = [column for column in columns if column not in _PLACE]
    return _SETTLE.format(
        id=id_column,
        content=", ".join(f"{column}::varchar" for column in stored),
        gist=gist_of(column for column in stored if column not in ("own_columns", "carried")),
        identity=", ".join(identity),
        names=", ".join(NAMES),
        time="scanned_at" if "scanned_at" in columns else "registered_at",
    )


def giving_way(rows: pa.Table, why: str, kept: pa.Table) -> pa.Table:
    """source_file, source_line and reason for `rows`, each of which is set aside for the row beside it in `kept`."""
    reason = pc.binary_join_element_wise(f"{why} a row of ", kept["source_file"], "")
    return rows.select(["source_file", "source_line"]).append_column("reason", reason)
