"""A filled-in sheet as decisions. It is one that `decide sheet` wrote, or any list of ids and answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

from duckdb import DuckDBPyConnection

from badgelink.app.decisions.from_ids import AlreadyOne, claim_between
from badgelink.app.decisions.sheet_out import row_code
from badgelink.app.decisions.verdicts import read_verdict
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.sheets import read_sheet
from badgelink.assets.store.authors import author
from badgelink.assets.store.claims import Claim
from badgelink.assets.store.database import open_store
from badgelink.assets.store.sheet_questions import claim_asked
from badgelink.assets.text import listed
from badgelink.assets.warehouse import Warehouse

_NEEDED = ("decision", "left_id", "right_id")
_OPTIONAL = ("decided_by", "question")
_LINE = "line of the sheet"


@dataclass(frozen=True)
class Answer:
    row: int
    claim: Claim | None  # None when the row calls two ids the same, and they are one person already
    decided_by: str


def read_answers(warehouse: Warehouse, db: DuckDBPyConnection, path: Path, by: str) -> list[Answer]:
    """The rows that have an answer. One row that cannot be understood stops the whole sheet."""
    answers = []
    with open_store(warehouse) as store:
        for number, row in _rows(path):
            try:
                if (verdict := read_verdict(row["decision"])) in ("same", "different"):
                    claim = _claim(store, db, row, verdict == "same")
                    answers.append(Answer(number, claim, author(row.get("decided_by") or by)))
            except (BadgelinkError, ValueError) as error:
                raise BadgelinkError(f"{path}, row {number}: {error}\nNothing was recorded.") from error
    return answers


def _rows(path: Path) -> list[tuple[int, dict[str, str | None]]]:
    table = read_sheet(path, _NEEDED, line_column=_LINE)
    headings = ["_".join(heading.casefold().split()) for heading in table.column_names]
    if unclear := [name for name in _NEEDED if headings.count(name) != 1]:
        raise BadgelinkError(
            f"{path} needs exactly one column headed {listed(unclear)}. `badgelink decide sheet` writes such a sheet."
        )
    names = [name for name in (*_NEEDED, *_OPTIONAL) if name in headings]
    columns = [table[_LINE], *(table.column(headings.index(name)) for name in names)]
    rows = zip(*(column.to_pylist() for column in columns), strict=True)
    return [(number, dict(zip(names, cells, strict=True))) for number, *cells in rows]


def _claim(store: Connection, db: DuckDBPyConnection, row: Mapping[str, str | None], is_same: bool) -> Claim | None:
    left_id, right_id, question = row["left_id"], row["right_id"], row.get("question") or ""
    if not left_id or not right_id:
        raise BadgelinkError("a decision needs both left_id and right_id.")
    if question.startswith(row_code(left_id, right_id)):
        if claim := claim_asked(store, question, is_same):
            return claim
        # Another warehouse may use the same person ids for other people.
        raise BadgelinkError("this warehouse did not ask that question. Name the one that did with --warehouse.")
    try:
        return claim_between(store, db, is_same, left_id, right_id)
    except AlreadyOne:
        if is_same:
            return None
        raise
