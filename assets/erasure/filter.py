"""The input is the organiser's and may still hold erased people. Their rows are set aside before any is written."""

from dataclasses import fields

import duckdb
import pyarrow as pa

from badgelink.assets.erasure.traces import BUCKET_BYTES, RAW_TABLES, define_hashes, traceable, traces
from badgelink.assets.intake.reader import EditionRows
from badgelink.assets.store.erasures import erased_traces, erasure_count, salt
from badgelink.assets.warehouse import DUCKDB_CONFIG, Warehouse

REASON = "erased on request"

_ROWS = " union all ".join(map(traceable, RAW_TABLES))
_SUSPECTS = f"from ({_ROWS}) where bucket(name) in (select trace[:{BUCKET_BYTES}] from known)"
RECOGNISE = f"""
create temp table marked as
select source_file, source_line, bool_or(kind != 'borrowed') as is_erased
from ({traces(_SUSPECTS)}) semi join known using (trace) group by all
"""

_AT = "(source_file, source_line) in (select (source_file, source_line) from marked where {})"
IS_ERASED = _AT.format("is_erased")
HAS_BORROWED_EMAIL = _AT.format("not is_erased")

# Each of intake's tables once the rows in `marked` are dealt with. Rows read still equal accepted plus rejected.
WITHOUT_MARKED = {
    "rejected_rows": f"""
        from rejected_rows union all by name
        select "show", edition, source_file, source_line, '{REASON}' as reason
        from marked join source_files using (source_file) where is_erased""",
    "source_files": """
        select f.* replace (
            (rows_accepted - coalesce(erased, 0))::integer as rows_accepted,
            (rows_rejected + coalesce(erased, 0))::integer as rows_rejected
        )
        from source_files f
        left join (select source_file, count(*) as erased from marked where is_erased group by all) using (source_file)
    """,
    **{
        table: f"select * replace (if({HAS_BORROWED_EMAIL}, null, email) as email) from {table} where not {IS_ERASED}"
        for table in RAW_TABLES
    },
}


def without_erased(warehouse: Warehouse, rows: EditionRows) -> EditionRows:
    if not erasure_count(warehouse):
        return rows
    tables = {field.name: getattr(rows, field.name) for field in fields(rows)}
    # With no folder to spill to, an erased person's row cannot reach the disk.
    with duckdb.connect(config={**DUCKDB_CONFIG, "temp_directory": ""}) as db:
        for name, table in tables.items():
            db.register(name, table)
        db.register("known", pa.table({"trace": pa.array(erased_traces(warehouse), pa.binary())}))
        define_hashes(db, salt(warehouse))
        db.execute(RECOGNISE)
        return EditionRows(
            **{name: db.sql(WITHOUT_MARKED[name]).to_arrow_table().cast(table.schema) for name, table in tables.items()}
        )
