"""A sample as a sheet to label, and the sheet read back. It shows no score, which would sway whoever labels it."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.app.audit.sides import sides_of
from badgelink.app.decisions.verdicts import read_verdict
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.sheets import read_sheet
from badgelink.assets.reports.precision.measures import as_table
from badgelink.assets.reports.sheets import write_sheet
from badgelink.assets.store.labels import Answer, Question, all_questions, record_labels
from badgelink.assets.text import counted
from badgelink.assets.warehouse import Warehouse

FULL_ID = "concat_ws('/', {0}.show, {0}.edition, {0}.registration_id)"
SHOWN = {
    "name": "concat_ws(' ', {0}.first_name, {0}.last_name)",
    "company": "{0}.company",
    "job_title": "{0}.job_title",
    "email": "{0}.email",
    "phone": "{0}.phone",
    "place": "concat_ws(', ', {0}.city, {0}.postcode, {0}.country)",
    "extra": "array_to_string({0}.extras, ', ')",
    "id": FULL_ID,
}
SIDE_BY_SIDE = ", ".join(
    f"{v.format('l')} as left_{name}, {v.format('r')} as right_{name}" for name, v in SHOWN.items()
)
_SIDES = pa.schema({"question_id": pa.int64(), "is_left": pa.bool_(), "registration_key": pa.int64()})
_IN_SHORT = ", ".join(SHOWN[name].format("r") for name in ("name", "company", "job_title", "email", "phone", "place"))
_OTHERS_SHOWN = 8
SHEET = f"""
with others as (
    select question_id, is_left,
        list(distinct r.edition || ': ' || concat_ws(', ', {_IN_SHORT}))
            .list_sort('desc')[:{_OTHERS_SHOWN}].array_to_string(' | ') as history
    from sides join asked using (question_id) join registrations as r using (registration_key)
    where registration_key not in (left_key, right_key)
    group by question_id, is_left
)
select null::varchar as label, {SIDE_BY_SIDE}, lefts.history as left_history, rights.history as right_history,
    printf('p%012x', question_id) as pair  -- the p keeps it text in Excel
from asked
join registrations as l on l.registration_key = left_key
join registrations as r on r.registration_key = right_key
left join (from others where is_left) as lefts using (question_id)
left join (from others where not is_left) as rights using (question_id)
order by position
"""


def new_sheet(path: Path | None, stem: str) -> Path:
    """The path given, or a free name in the current folder. An existing sheet may hold hours of somebody's work."""
    if path is None:
        names = (Path(f"{stem}-{number}.csv" if number > 1 else f"{stem}.csv") for number in count(1))
        return next(name for name in names if not name.exists())
    if path.exists():
        raise BadgelinkError(f"{path} exists, and may hold somebody's labels. Give the sheet another name.")
    return path


def write_questions(db: DuckDBPyConnection, questions: Sequence[Question], path: Path, command: str) -> str:
    """Returns what to tell the user. A pair is left out if one of its registrations has gone."""
    members = [
        {"question_id": question_id, "is_left": side is left, "registration_key": key}
        for question_id, (left, right) in sides_of(db, questions).items()
        for side in (left, right)
        for key in side
    ]
    db.register("asked", as_table(questions))
    db.register("sides", pa.Table.from_pylist(members, _SIDES))
    table = db.sql(SHEET).to_arrow_table()
    if not table.num_rows:
        return "There is no pair to label, so no sheet was written."
    is_unused = not any(table["left_extra"].to_pylist() + table["right_extra"].to_pylist())
    write_sheet(table.drop_columns(["left_extra", "right_extra"] if is_unused else []), path)
    return (
        f"Wrote {counted(table.num_rows, 'pair')} to {path}. Put same, different or cannot tell in its column `label`, "
        f"then give it to `badgelink {command} --labels`. Or label them in `badgelink review`."
    )


def still_open(questions: Sequence[Question]) -> str:
    pairs = counted(len(questions), "pair")
    return f"Still to label: {pairs}, in `badgelink review` or on a sheet (--to FILE writes a new one)."


def read_labels(warehouse: Warehouse, path: Path, reviewer: str | None) -> str:
    """Record all of a sheet's labels or, if a row cannot be understood, none. Returns what to tell the user."""
    known = {question_id: question.answer for question_id, question in all_questions(warehouse).items()}
    question_ids = {f"p{question_id:012x}": question_id for question_id in known}
    answers: dict[int, Answer] = {}
    for row, pair, label in _rows(path):
        try:
            if (answer := read_verdict(label)) is None:
                continue
            if pair not in question_ids:
                raise ValueError(
                    "this warehouse has no such pair in its samples. Leave the column `pair` as it was written, and "
                    "name the warehouse that wrote the sheet with --warehouse."
                )
            if answers.setdefault(question_ids[pair], answer) != answer:
                raise ValueError("an earlier row gives the same pair another label. Remove one of the two.")
        except ValueError as error:
            raise BadgelinkError(f"{path}, row {row}: {error}\nNothing was recorded.") from error
    if not answers:
        raise BadgelinkError(f"{path} holds no labels. Write same or different in its column `label`, and save it.")
    changed = {question_id: answer for question_id, answer in answers.items() if known[question_id] != answer}
    record_labels(warehouse, changed, reviewer)
    corrected = sum(known[question_id] is not None for question_id in changed)
    return f"Read {counted(len(answers), 'label')}: {len(changed) - corrected:,} new, {corrected:,} corrected."


def _rows(path: Path) -> list[tuple[int, str, str | None]]:
    table = read_sheet(path, expected=("pair", "label"), line_column="line")
    headings = [heading.strip().casefold() for heading in table.column_names]
    for name in ("pair", "label"):
        if headings.count(name) != 1:
            raise BadgelinkError(f"{path} needs exactly one column headed {name}, as in the sheet that was drawn.")
    pairs, labels = (table.column(headings.index(name)).to_pylist() for name in ("pair", "label"))
    lines = table.column(table.num_columns - 1).to_pylist()
    return [(line, (pair or "").lower(), label) for line, pair, label in zip(lines, pairs, labels, strict=True)]
