"""Deleted rows leave their bytes in a DuckDB file, so an erasure copies everything else to a new one.

Tables are scrubbed by the names of their columns, so that one added later is covered without being listed here.
"""

from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.publishing import attached
from badgelink.assets.store.database import open_store
from badgelink.assets.store.erased.companies import COMPANIES_LEFT
from badgelink.assets.store.erased.filter import mark_erased
from badgelink.assets.store.erased.marked import EXPIRED, IS_ERASED, REASON, rows_without_marked, tables_without_marked
from badgelink.assets.store.erased.mentions import without_mentions
from badgelink.assets.store.erasures import erased_ids, recall_erased
from badgelink.assets.store.keys.ledgers import summaries
from badgelink.assets.store.retention.keeping_out import list_expired
from badgelink.assets.text import sql_name
from badgelink.assets.warehouse import Warehouse

_KEYS = ("registration_key", "scan_key", "left_key", "right_key")
_KEY_IS_ERASED = "{} in (select key from marked where is_erased)"
_ID_IS_ERASED = "{} in (from erased_people)"

# The linker's profile stores a value beside its field and code. These are the codes that only the person had.
_ERASED_CODES = """
create temp table erased_codes as
with held as (
    select field, code, key is not null and (is_erased or field in ('email', 'mailbox', 'domain')) as theirs
    from registration_codes unpivot (code for field in ({})) left join marked on key = registration_key
)
select field, code from held semi join (from held where theirs) using (field, code) group by all having bool_and(theirs)
"""

_SPECIAL = tables_without_marked("reason") | {
    # Somebody else's scan stays, though its best candidate goes.
    "scan_matches": f"""
        select * replace (
            if({_ID_IS_ERASED.format("person_id")}, null, person_id) as person_id,
            if({_ID_IS_ERASED.format("person_id")}, null, registration_key) as registration_key,
            if({_ID_IS_ERASED.format("person_id")}, 0, match_probability) as match_probability
        ) from scan_matches where not {_KEY_IS_ERASED.format("scan_key")}""",
    "companies": "from companies_left",
    "people": f"""
        with borrowed as (select email_from from people semi join marked on key = email_from)
        select * replace (
            if(email_from in (from borrowed), null, email) as email,
            if(email_from in (from borrowed), null, email_from) as email_from
        ) from people where not {_ID_IS_ERASED.format("person_id")}""",
}


# An older database may hold rows of an erased person that no hash was made from. The retention period makes none.
_WITH_KEYS = f"""
create or replace temp table marked as
select source_file, source_line, key,
    bool_or((is_erased or is_expired or person_id in (from erased_people)) is true) as is_erased,
    if(bool_or(is_expired and is_erased is not true), '{EXPIRED}', '{REASON}') as reason
from (
    select *, key in (from expired_keys) as is_expired from (
        select source_file, source_line, registration_key as key, person_id
        from registrations join registration_people using (registration_key)
        union all
        select source_file, source_line, scan_key, if(status = 'matched', person_id, null)
        from scans join scan_matches using (scan_key))
) left join marked using (source_file, source_line)
where is_erased is not null or is_expired or person_id in (from erased_people)
group by source_file, source_line, key
"""


def copy_without_erased(warehouse: Warehouse, db: DuckDBPyConnection, target: Path) -> None:
    """Write to `target` all of the published database `db` but the people whom the store says are erased."""
    with open_store(warehouse) as store:
        erased, aliases = recall_erased(store), {name: each.aliases for name, each in summaries(store).items()}
        list_expired(store, db)
    if erased:
        mark_erased(db, erased, aliases)
    else:
        db.execute("create temp table marked (source_file varchar, source_line integer, is_erased boolean)")
    db.register("erased_people", pa.table({"person_id": pa.array(erased_ids(warehouse), pa.string())}))
    db.execute(_WITH_KEYS)
    tables = _columns(db)
    if codes := tables.get(("main", "registration_codes")):
        db.execute(_ERASED_CODES.format(", ".join(sql_name(name) for name, kind in codes.items() if kind == "INTEGER")))
    if ("main", "companies") in tables:
        db.execute(COMPANIES_LEFT)
    special = _SPECIAL | {
        table: rows_without_marked(table, [column for column in tables["main", table] if column.startswith("email")])
        for table in ("registrations", "scans")
    }
    [(source,)] = db.execute("select current_database()").fetchall()
    with attached(db, target) as copy:
        db.execute(f"copy from database {sql_name(source)} to {copy} (schema)")
        for (schema, table), columns in tables.items():
            name = f"{sql_name(schema)}.{sql_name(table)}"
            conditions = _conditions(columns, tables["main", "registrations"])
            kept = f"from {name} where ({' or '.join(conditions) or 'false'}) is not true"
            kept = special.get(table, kept) if schema == "main" else kept
            kept = (erased and without_mentions(db, erased, kept)) or kept
            db.execute(f"insert into {copy}.{name} by name ({kept})")


def _conditions(columns: dict[str, str], staged: dict[str, str]) -> list[str]:
    """When a row is about the person: it has their key or id, or else it has a value that only they had."""
    conditions = [_KEY_IS_ERASED.format(sql_name(column)) for column in columns if column in _KEYS]
    conditions += [_ID_IS_ERASED.format(sql_name(column)) for column in columns if column.endswith("person_id")]
    if "company_id" in columns:
        conditions.append("company_id is not null and company_id not in (select company_id from companies_left)")
    if {"field", "code"} <= columns.keys():
        coded = [column for column in columns if column.endswith("code")]
        conditions += [f"(field, {column}) in (select (field, code) from erased_codes)" for column in coded]
    pinned = f"union select job_title from people where {_ID_IS_ERASED.format('person_id')}"
    details = [column for column in columns if column not in ("show", "edition")]  # an edition's totals outlast it
    texts = [sql_name(column) for column in details if columns[column] == "VARCHAR" == staged.get(column)]
    return conditions or [
        f"""{text} in (
            select {text} from registrations where {IS_ERASED} {pinned if text == sql_name("job_title") else ""}
            except select {text} from registrations where not {IS_ERASED})"""
        for text in texts
    ]


def _columns(db: DuckDBPyConnection) -> dict[tuple[str, str], dict[str, str]]:
    rows = db.execute("""
        select schema_name, table_name, map(list(column_name), list(data_type))
        from duckdb_columns() semi join duckdb_tables() using (table_oid)
        where database_name = current_database() group by all""").fetchall()
    return {(schema, table): columns for schema, table, columns in rows}
