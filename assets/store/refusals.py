"""A refusal, once read, is remembered whatever becomes of its row. The store holds its row's key, and no name.

`remember_refusals` is part of loading an edition, and `remembered_refusals` gives dbt a table of them by person.
Whether a later yes has ended one is for dbt to say.
"""

import json
import re
from collections.abc import Collection, Iterable
from sqlite3 import Connection

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.arrow import from_rows
from badgelink.assets.fields import CONTACTS
from badgelink.assets.intake.questions import question_of
from badgelink.assets.store.database import open_store
from badgelink.assets.store.identity.holders import holders_of, last_registered
from badgelink.assets.warehouse import Warehouse, connect

_STORED = pa.schema(
    [("key", pa.int64()), ("purpose", pa.string()), ("refusal_year", pa.int16()), ("refused_at", pa.int64())]
)

_READ = f"""
with dated as (
    select *, greatest(answered_at, registered_at) as said_at, epoch(said_at)::bigint as refused_at,
        if("show" = '{CONTACTS}', year(said_at), edition[:4]::integer) as year
    from rows
)
select registration_key, 'sharing', year, refused_at, is_consent_unclear from dated where not has_consent
union all
select registration_key, 'marketing', year, refused_at, false from dated where not has_marketing_consent
order by 1
"""

# A refusal that is read again can only become later, or clearer.
_SAVE = """
insert into refusals values (?, ?, ?, ?, ?)
on conflict do update set
    refusal_year = max(refusal_year, excluded.refusal_year),
    refused_at = coalesce(max(refused_at, excluded.refused_at), refused_at, excluded.refused_at),
    is_unclear = min(is_unclear, excluded.is_unclear)
"""
# Changes whenever a refusal is added, moved in time or made clear.
REFUSALS_STATE = (
    "select count(*), sum(registration_key % 1000003 + refusal_year + is_unclear), sum(refused_at) from refusals"
)
_AMONG = "registration_key in (select value from json_each(?))"

_BY_PERSON = """
select distinct person_id, purpose, refusal_year, make_timestamp(refused_at * 1000000) as refused_at
from stored_refusals join refusal_holders using (key)
"""

_VERSION_1 = """
select registration_key, edition_year, epoch(registered_at)::bigint, columns_read
from registrations join source_files using (source_file) where not has_consent
"""


def remember_refusals(store: Connection, registrations: pa.Table, known_keys: pa.ChunkedArray) -> None:
    """Keep the refusals among an edition's raw rows. `known_keys` are those of the rows that it had before.

    Call it before the edition's ledger is replaced.
    """
    with connect() as db:
        db.register("rows", registrations)
        db.register("known", pa.table({"registration_key": known_keys}))
        found = db.execute(_READ).fetchall()
        familiar = set(
            _keys(db, "semi join known using (registration_key) where not (has_consent and has_marketing_consent)")
        )
        if unclear := [key for (key,) in store.execute("select registration_key from refusals where is_unclear")]:
            db.register("unclear", pa.table({"registration_key": unclear}))
            cleared = _keys(db, "semi join unclear using (registration_key) where has_consent is not false")
            store.execute(f"delete from refusals where is_unclear and {_AMONG}", [json.dumps(cleared)])
    stored = set(
        store.execute(f"select registration_key, purpose from refusals where {_AMONG}", [json.dumps([*familiar])])
    )
    turned = [row for row in found if row[0] in familiar and row[:2] not in stored and not row[4]]
    store.executemany(_SAVE, found)
    # A row that has turned into a refusal still bears its old date. It is later than all that was read before,
    # whoever's that seemed to be: a later run may find that it is this person's.
    year, time = last_registered(store) if turned else (None, None)
    if year:
        store.executemany(_SAVE, [(key, purpose, year, time, False) for key, purpose, *_ in turned])


def save_refusals(store: Connection, refusals: Iterable[tuple[int, str, int, int | None, bool]]) -> None:
    """Each is a row of the store's table `refusals`."""
    store.executemany(_SAVE, refusals)


def _keys(db: DuckDBPyConnection, which: str) -> list[int]:
    return db.sql(f"select registration_key from rows {which}").to_arrow_table()[0].to_pylist()


def remembered_refusals(warehouse: Warehouse, db: DuckDBPyConnection) -> pa.Table:
    """person_id, purpose, refusal_year and refused_at. `db` has this run's registration_people and person_redirects."""
    with open_store(warehouse) as store, db.cursor() as work:  # its temporary tables go when it closes
        rows = store.execute("select registration_key, purpose, refusal_year, refused_at from refusals").fetchall()
        stored = from_rows(rows, _STORED)
        work.register("stored_refusals", stored)
        work.register("refusal_holders", holders_of(store, work, stored["key"]))
        return work.sql(_BY_PERSON).to_arrow_table()


def forget_refusals(store: Connection, keys: Collection[int]) -> None:
    store.execute(f"delete from refusals where {_AMONG}", [json.dumps([*keys])])


def adopt_refusals(store: Connection, published: DuckDBPyConnection) -> None:
    """Keep the refusals in a database that release 0.1.0 published, whose files may have gone."""
    [(settings,)] = published.execute("select settings from run_info").fetchall()
    named = json.dumps(json.loads(settings)["columns"], ensure_ascii=False)
    rows = published.execute(_VERSION_1).fetchall()
    meanings = {columns: [*_meanings_in_version_1(columns, named)] for columns in {row[3] for row in rows}}
    store.executemany(
        _SAVE,
        ((key, purpose, year, at, unclear) for key, year, at, read in rows for purpose, unclear in meanings[read]),
    )


def _meanings_in_version_1(columns_read: str, named: str) -> Iterable[tuple[str, bool]]:
    """The purposes that a no in a file with these columns refused, each with whether that is unclear.

    Version 1 did not say which column refused, and took an unticked newsletter for a refusal too.
    """
    heading = re.search(r"(?:^|-> \w+, )((?:(?! -> ).)*) -> consent(?:,|$)", columns_read)
    question = question_of(heading[1]) if heading and heading[1] not in named else None
    has_opt_out = " -> refusal" in columns_read
    is_marketing = question is not None and question.purpose == "marketing"
    if has_opt_out or not is_marketing:
        yield "sharing", is_marketing
    if is_marketing or (has_opt_out and not heading):
        yield "marketing", False
