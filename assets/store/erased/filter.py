"""The input is the organiser's and may still hold erased people. Their rows are set aside before any is written."""

from dataclasses import fields

import pyarrow as pa

from badgelink.assets.intake.reader import EditionRows
from badgelink.assets.store.erased.marked import WITHOUT_MARKED
from badgelink.assets.store.erased.traces import BUCKET_BYTES, define_hashes, traceable, traces
from badgelink.assets.store.erasures import erased_traces, salt
from badgelink.assets.warehouse import Warehouse, connect

_SUSPECTS = f"from ({traceable('raw_')}) where bucket(name) in (select trace[:{BUCKET_BYTES}] from known)"
RECOGNISE = f"""
create temp table marked as
select source_file, source_line, bool_or(kind != 'borrowed') as is_erased
from ({traces(_SUSPECTS)}) semi join known using (trace) group by all
"""


def without_erased(warehouse: Warehouse, rows: EditionRows) -> EditionRows:
    if not (known := erased_traces(warehouse)):
        return rows
    tables = {field.name: getattr(rows, field.name) for field in fields(rows)}
    with connect() as db:
        for name, table in tables.items():
            db.register(name, table)
        db.register("known", pa.table({"trace": pa.array(known, pa.binary())}))
        define_hashes(db, salt(warehouse))
        db.execute(RECOGNISE)
        return EditionRows(
            **{name: db.sql(WITHOUT_MARKED[name]).to_arrow_table().cast(table.schema) for name, table in tables.items()}
        )
