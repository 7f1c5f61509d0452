"""What a CRM has to do to catch up. Any number of runs may lie between two exports, so their results are compared."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.text import sql_name
from badgelink.assets.warehouse import has_table

# In the order in which a CRM can apply them: a record is made before another is merged into it.
KINDS = ("new", "split", "merge", "redirect", "update", "opt-out", "absent", "erasure")
_NO_DETAILS = ("registration_count", "first_year", "last_year")  # coming again changes nobody

_CHANGES = f"""
with exported as (select distinct person_id from last_holdings),
splits as (
    select distinct now.person_id, last.person_id as old_person_id
    from now_holdings now join last_holdings last using (registration_key)
    left join now_redirects redirect on redirect.old_person_id = last.person_id
    where now.person_id != coalesce(redirect.person_id, last.person_id)
),
changes as (
    select 'new' as change, person_id, null::varchar as old_person_id
    from people anti join exported using (person_id) anti join splits using (person_id)
    union all
    select 'split', person_id, old_person_id from splits
    union all
    select if(old_person_id in (from exported), 'merge', 'redirect'), person_id, old_person_id
    from (from now_redirects except from last_redirects)
    union all
    select 'update', person_id, null from now_details now join last_details last using (person_id)
    where now.digest != last.digest
    union all
    select 'opt-out', person_id, null from now_opt_outs anti join last_opt_outs using (person_id)
    union all
    select 'absent', person_id, null from exported
    anti join people using (person_id) anti join now_erasures using (person_id)
    anti join now_redirects on old_person_id = exported.person_id
    union all
    select 'erasure', person_id, null from now_erasures anti join last_erasures using (person_id)
)
from changes order by list_position({list(KINDS)}, change), person_id, old_person_id
"""


def snapshot(db: DuckDBPyConnection, people: pa.Table, erasures: pa.Table) -> dict[str, pa.Table]:
    """What a CRM knows once it has taken in this export, of which `people` and `erasures` are tables."""
    listed = "opt_outs" if has_table(db, "opt_outs") else "people where false"
    return {
        "opt_outs": db.sql(f"select distinct person_id from {listed}").to_arrow_table(),
        "holdings": db.sql("select registration_key, person_id from registration_people").to_arrow_table(),
        "redirects": db.sql("select old_person_id, person_id from person_redirects").to_arrow_table(),
        "details": _digests(db, people),
        "erasures": erasures,
    }


def _digests(db: DuckDBPyConnection, people: pa.Table) -> pa.Table:
    """A number for each person that changes with any of their details, and from which none can be read."""
    sources = [name for name in db.table("people").columns if name.endswith("_from")]  # unlike a carried `heard_from`
    details = [name for name in people.column_names if name not in (*sources, *_NO_DETAILS)]
    given = ", ".join(f"'{name}=' || {sql_name(name)}::varchar" for name in details)
    digest = f"(md5_number_lower(concat_ws(chr(31), {given})) >> 32)::uinteger"
    return db.from_arrow(people).select(f"person_id, {digest} as digest").to_arrow_table()


def changes_between(db: DuckDBPyConnection, last: dict[str, pa.Table], now: dict[str, pa.Table]) -> pa.Table:
    for name, table in now.items():
        db.register(f"now_{name}", table)
        db.register(f"last_{name}", last.get(name, table.schema.empty_table()))
    return db.sql(_CHANGES).to_arrow_table()
