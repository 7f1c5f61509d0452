"""The open questions as a sheet, for a reviewer who works in a spreadsheet or has no access to the machine."""

import hashlib
from itertools import islice
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.app.decisions.questions import Question
from badgelink.app.decisions.worklist import Worklist
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.reports.sheets import write_sheet
from badgelink.assets.store.database import open_store
from badgelink.assets.store.sheet_questions import remember_questions
from badgelink.assets.warehouse import Warehouse

_SHOWN = {
    "name": "concat_ws(' ', first_name, last_name)",
    "company": "company",
    "job_title": "job_title",
    "email": "email",
    "phone": "phone",
    "place": "concat_ws(', ', city, country)",
    "editions": '''edition || ' ' || "show"''',
}
_VALUES_SHOWN = 4

_POOLED = ", ".join(
    f"list(distinct nullif({value}, '')).list_sort('desc')[:{_VALUES_SHOWN}].array_to_string(' | ') as {name}"
    for name, value in _SHOWN.items()
)
_SHEET = f"""
    with persons as (
        select person_id as id, list(registration_key order by registration_key) as keys, {_POOLED}
        from registrations join (select registration_key, person_id from registration_people) using (registration_key)
        where person_id in (select left_id from asked union select right_id from asked)
        group by person_id),
    scanned as (
        select left_id as id, [scan_key] as keys, {_POOLED}
        from scans join (select distinct left_id, left_key from asked where kind = 'scan') on scan_key = left_key
        group by left_id, scan_key)
    select kind, l.keys::varchar as left_keys, if(kind = 'scan', [right_key], r.keys)::varchar as right_keys,
        null::varchar as decision, null::varchar as decided_by,
        {", ".join(f"l.{name} as left_{name}, r.{name} as right_{name}" for name in _SHOWN)},
        round(match_probability, 3) as match_probability, left_id, right_id
    from asked
    join (from persons union all from scanned) as l on l.id = left_id
    join persons as r on r.id = right_id
    order by position
"""


def write_questions(warehouse: Warehouse, db: DuckDBPyConnection, path: Path, limit: int | None) -> int:
    """Pairs of people, then scans, each in the order of the review page. Returns the number of rows."""
    if path.exists():
        raise BadgelinkError(f"{path} exists, and may hold somebody's answers. Give the sheet another name.")
    worklist = Worklist(warehouse, db)
    questions = [question for kind in ("people", "scan") for question in islice(worklist.open(kind), limit)]
    if not questions:
        return 0
    asked = dict(zip(Question._fields, zip(*questions, strict=True), strict=True))
    db.register("asked", pa.table({**asked, "position": range(len(questions))}))
    table = db.sql(_SHEET).to_arrow_table()
    kinds, lefts, rights, left_ids, right_ids = (
        table[column].to_pylist() for column in ("kind", "left_keys", "right_keys", "left_id", "right_id")
    )
    codes = [
        row_code(left_id, right_id) + _digest(left, right)
        for left_id, right_id, left, right in zip(left_ids, right_ids, lefts, rights, strict=True)
    ]
    with open_store(warehouse) as store:
        remember_questions(store, zip(codes, kinds, lefts, rights, strict=True))
    write_sheet(table.drop_columns(["kind", "left_keys", "right_keys"]).append_column("question", [codes]), path)
    return table.num_rows


def row_code(left_id: str, right_id: str) -> str:
    """How a question's code starts, which shows whether a row's ids were edited. The letter keeps it text in Excel."""
    return f"q{_digest(left_id, right_id)}"


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:10]
