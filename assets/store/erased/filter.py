"""The input is the organiser's and may still hold erased people. Their rows are set aside before any is written."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import date
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.arrow import from_rows
from badgelink.assets.intake.reader import EditionRows
from badgelink.assets.store.database import open_store
from badgelink.assets.store.erased import version_1
from badgelink.assets.store.erased.absent import mixed_marks
from badgelink.assets.store.erased.hashes import (
    ADDRESS,
    BORROWED,
    EVERYWHERE,
    Clue,
    Hash,
    Place,
    clues_of,
    define_clues,
    hashes_to_keep,
    hashes_to_seek,
    in_one_shape,
)
from badgelink.assets.store.erased.marked import REASON, tables_without_marked
from badgelink.assets.store.erased.mentions import without_mentions
from badgelink.assets.store.erased.returning import Caught, caught_rows, future_dates, returning
from badgelink.assets.store.erasures import Erased, recall_erased
from badgelink.assets.store.keys.ledgers import summaries
from badgelink.assets.store.keys.marks import marks_of
from badgelink.assets.text import sql_literal
from badgelink.assets.warehouse import Warehouse, connect

_MARKED = pa.schema([("source_file", pa.string()), ("source_line", pa.int32()), ("is_erased", pa.bool_())])
_ABSENT = "absent"  # the kind of a match by `absent.mixed_marks`


class Match(NamedTuple):
    place: Place
    kind: str
    scope: str
    erased_on: date


@dataclass
class Findings:
    """What else came of looking for erased rows."""

    aliases: set[str] = field(default_factory=set)  # the names of editions under which some had been erased
    taught: dict[Hash, date] = field(default_factory=dict)  # new hashes: of future dates, and in place of older kinds
    caught: dict[Place, Caught] = field(default_factory=dict)  # erased people's rows, with those that may return


def without_erased(warehouse: Warehouse, rows: EditionRows) -> EditionRows:
    """Raw rows of any editions, without those of erased people. Their keys, if they have any yet, count too."""
    with open_store(warehouse) as store:
        erased, aliases = recall_erased(store), {name: each.aliases for name, each in summaries(store).items()}
    return set_aside(erased, rows, aliases)[0]


def set_aside(
    erased: Erased | None, rows: EditionRows, aliases: Mapping[str, Collection[str]]
) -> tuple[EditionRows, Findings]:
    """`without_erased`, for a caller that knows by which other names each edition may have gone."""
    if erased is None:
        return rows, Findings()
    with connect() as db:
        _show(db, rows)
        findings = mark_erased(db, erased, aliases, "raw_")
        for name in ("raw_registrations", "raw_scans"):
            if query := without_mentions(db, erased, f"from {name}"):
                rows = replace(rows, **{name: db.sql(query).to_arrow_table().cast(getattr(rows, name).schema)})
        return without_marked(db, rows, REASON) if db.sql("from marked limit 1").fetchall() else rows, findings


def without_marked(db: DuckDBPyConnection, rows: EditionRows, reason: str) -> EditionRows:
    """The rows as they are to be, by the table `marked` in `db`."""
    _show(db, rows)
    kept = {
        name: db.sql(query).to_arrow_table().cast(getattr(rows, name).schema)
        for name, query in tables_without_marked(sql_literal(reason)).items()
    }
    return replace(rows, **kept)


def mark_erased(
    db: DuckDBPyConnection, erased: Erased, aliases: Mapping[str, Collection[str]], prefix: str = ""
) -> Findings:
    """List in a temporary table `marked` the rows of `registrations` and `scans` that go, or that lose their email."""
    define_clues(db, erased.salt)
    rows, findings = in_one_shape(prefix), Findings()
    editions = [name for (name,) in db.sql(f"select distinct edition from ({rows})").fetchall()]
    names = {name: {name, *aliases.get(name, ())} for name in editions}
    scopes = {name: each & erased.scopes for name, each in names.items()}
    older = [
        *(Match(*each, erased.traces_erased_on) for each in version_1.matches(db, erased.traces, names, prefix)),
        *_absent(db, erased, scopes, prefix),
    ]
    kinds: dict[Place, set[str]] = {}
    erased_on: dict[Place, date] = {}
    for match in (*_by_hashes(db, erased, rows, scopes), *_by_keys(db, erased, rows), *older):
        kinds.setdefault(match.place, set()).add(match.kind)
        erased_on[match.place] = max(match.erased_on, erased_on.get(match.place, date.min))
        findings.aliases |= {match.scope} - {EVERYWHERE}
    # An address alone erases a row, unless the row is known for somebody else's.
    verdicts = {place: bool(each - {ADDRESS, BORROWED}) or BORROWED not in each for place, each in kinds.items()}
    _mark(db, verdicts)
    if verdicts:
        findings.caught = caught_rows(db, rows, kinds)
        admitted = {
            name: {row for scope in each for row in erased.admitted.get(scope, ())} for name, each in names.items()
        }
        findings.taught = dict.fromkeys(future_dates(findings.caught), date.today())
        back = returning(findings.caught, erased_on, admitted, erased.hashes.keys() | findings.taught)
        if older := [match for match in older if match.place not in back]:
            day = erased.traces_erased_on if all(match.kind != _ABSENT for match in older) else date.today()
            findings.taught |= dict.fromkeys(_teach(db, erased, rows, older), day)
        _mark(db, {place: verdict for place, verdict in verdicts.items() if place not in back})
    return findings


def _show(db: DuckDBPyConnection, rows: EditionRows) -> None:
    for each in fields(rows):
        db.register(each.name, getattr(rows, each.name))


def _mark(db: DuckDBPyConnection, verdicts: Mapping[Place, bool]) -> None:
    db.register("verdicts", from_rows([(*place, is_erased) for place, is_erased in verdicts.items()], _MARKED))
    db.execute("create or replace temp table marked as from verdicts")


def _by_hashes(db: DuckDBPyConnection, erased: Erased, rows: str, scopes: Mapping[str, set[str]]) -> Iterator[Match]:
    wanted = {EVERYWHERE}.union(*scopes.values())
    if among := [each for each in erased.hashes if each.scope in wanted]:
        for clue in _readings(clues_of(db, rows, among, scopes)):
            for found in hashes_to_seek(clue, erased.salt, scopes[clue.edition]):
                if found in erased.hashes:
                    yield Match(clue.place, clue.kind, found.scope, erased.hashes[found])


def _by_keys(db: DuckDBPyConnection, erased: Erased, rows: str) -> list[Match]:
    db.register("erased_keys", pa.table({"key": erased.keys}))
    places = db.sql(f"select source_file, source_line from ({rows}) semi join erased_keys using (key)").fetchall()
    return [Match(place, "key", EVERYWHERE, date.max) for place in places]


def _readings(clues: Iterable[Clue]) -> Iterator[Clue]:
    for clue in clues:
        yield clue
        if clue.kind == "email":
            yield from (clue._replace(kind=kind) for kind in (ADDRESS, BORROWED))


def _absent(db: DuckDBPyConnection, erased: Erased, names: Mapping[str, set[str]], prefix: str) -> list[Match]:
    found = []
    for edition, scopes in names.items():
        if scopes := scopes & erased.marks.keys():
            query = f"""from {prefix}{{}} where "show" || '/' || edition = ?"""
            tables = [
                db.sql(query.format(each), params=[edition]).to_arrow_table() for each in ("registrations", "scans")
            ]
            places = pa.concat_tables(table.select(["source_file", "source_line"]) for table in tables)
            mixed = mixed_marks(marks_of(*tables), erased.salt)
            for scope in scopes:
                theirs = places.filter(np.isin(mixed, erased.marks[scope])).to_pydict()
                found += [Match(place, _ABSENT, scope, date.max) for place in zip(*theirs.values(), strict=True)]
    return found


def _teach(db: DuckDBPyConnection, erased: Erased, rows: str, older: list[Match]) -> set[Hash]:
    """Hash afresh each clue that an older kind of hash matched, unless that would catch a row which stays."""
    place = "using (source_file, source_line)"
    matched = {(match.place, match.kind) for match in older}
    taught: set[Hash] = set()
    for clue in _readings(clues_of(db, f"from ({rows}) semi join marked {place}")):
        is_absent = (clue.place, _ABSENT) in matched and clue.kind not in (ADDRESS, BORROWED)
        if is_absent or (clue.place, clue.kind) in matched:
            taught |= hashes_to_keep(clue, erased.salt)
    if taught := taught - erased.hashes.keys():
        for clue in clues_of(db, f"from ({rows}) anti join (from marked where is_erased) {place}", taught):
            taught -= hashes_to_seek(clue, erased.salt, [clue.edition])
    return taught
