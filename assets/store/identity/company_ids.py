"""A company keeps its id from run to run, as a person does, although every run finds its companies afresh.

Each signature votes, with its registrations, for the id that it had. An id goes to the company with most of its votes,
and a company that inherits several keeps one. Claims to the others stay, so they come back if the join is undone.
"""

from collections.abc import Collection
from sqlite3 import Connection

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.store.database import open_store
from badgelink.assets.store.identity.person_ids import spelt
from badgelink.assets.store.identity.succession import ID_BITS
from badgelink.assets.store.person_ids import columns_of
from badgelink.assets.warehouse import Warehouse

PREFIX = "C"
# SQL for what the store keeps of a signature. MD5, unlike DuckDB's own hash, is the same in every release.
MARK = "(md5_number_lower(concat(name, '@', domain)) >> 1)::bigint"

_CLAIM = np.dtype([("mark", "<i8"), ("number", "<i8"), ("is_retired", "<i8")])

_INHERIT = f"""
create temp table marks as
select {MARK} as mark, min(company) as company, sum(registrations) as votes
from signatures semi join described using (company) group by all;

create temp table heirs as
with votes as (
    select number, company, sum(votes) as votes, min(mark) as tie, min(is_retired) as is_retired
    from claims join marks using (mark) group by number, company
)
select number, arg_max(company, (votes, tie)) as company, max(votes) as votes, min(is_retired) as is_retired
from votes group by number;

create temp table numbered as
select company, arg_min(number, (is_retired, -votes, number)) as number from heirs group by company
"""

# A new id is a hash of the name, so a warehouse started afresh gives no old id to another company.
_ISSUE = f"""
insert into numbered
with drawn as (
    select company, (md5_number_lower(name_key || '/' || $attempt) >> {64 - ID_BITS})::bigint as number,
        (-len(spellings), spellings, domains) as turn
    from described anti join numbered using (company)
)
select arg_min(company, turn), number from drawn anti join heirs using (number) anti join numbered using (number)
group by number
"""

_NEW_CLAIMS = """
with own as (select mark, number from claims join heirs using (number) join marks using (mark, company))
select mark, coalesce(own.number, numbered.number) as number,
    coalesce(own.number != numbered.number, false)::bigint as is_retired
from marks join numbered using (company) left join own using (mark)
union all
from claims anti join marks using (mark)
order by mark
"""

_IDS = f"""
create temp table company_ids as
with former as (
    select company, list({spelt("number", PREFIX)} order by number) as former_ids
    from heirs anti join numbered using (number) group by company
)
select company, {spelt("number", PREFIX)} as company_id, coalesce(former_ids, []) as former_ids
from numbered left join former using (company)
"""


def assign_company_ids(warehouse: Warehouse, db: DuckDBPyConnection) -> None:
    """From the tables `signatures` and `described`, make `company_ids`, and remember them."""
    with open_store(warehouse) as store:
        before = _recall(store)
    db.register("claims", pa.table(columns_of(before)))
    db.execute(_INHERIT)
    attempt = 0
    while len(db.table("numbered")) < len(db.table("described")):
        db.execute(_ISSUE, {"attempt": str(attempt)})
        attempt += 1
    db.execute(_IDS)
    after = np.column_stack(list(db.execute(_NEW_CLAIMS).fetchnumpy().values())).astype("<i8").tobytes()
    if after != before.tobytes():
        with open_store(warehouse) as store:
            _remember(store, after)


def forget_company_marks(store: Connection, marks: Collection[int]) -> None:
    if marks:
        claims = _recall(store)
        _remember(store, claims[~np.isin(claims["mark"], list(marks))].tobytes())


def _recall(store: Connection) -> np.ndarray:
    found = store.execute("select claims from company_claims").fetchone()
    return np.frombuffer(found[0] if found else b"", _CLAIM)


def _remember(store: Connection, claims: bytes) -> None:
    store.execute("insert or replace into company_claims (rowid, claims) values (1, ?)", [claims])
