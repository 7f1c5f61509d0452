"""The input is the organiser's and may still hold erased people. Their rows are set aside before any is written."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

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
from badgelink.assets.store.erased.marked import WITHOUT_MARKED
from badgelink.assets.store.erasures import Erased, recall_erased
from badgelink.assets.store.keys.ledgers import summaries
from badgelink.assets.store.keys.marks import marks_of
from badgelink.assets.warehouse import Warehouse, connect

_MARKED = pa.schema([("source_file", pa.string()), ("source_line", pa.int32()), ("is_erased", pa.bool_())])
_ANY_KIND = "any"


@dataclass
class Findings:
    """What else came of looking for erased rows."""

    aliases: set[str] = field(default_factory=set)  # the names of editions under which some had been erased
    taught: set[Hash] = field(default_factory=set)  # today's hashes of rows that only an older kind recognised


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
    tables = {each.name: getattr(rows, each.name) for each in fields(rows)}
    with connect() as db:
        for name, table in tables.items():
            db.register(name, table)
        findings = mark_erased(db, erased, aliases, "raw_")
        if not db.sql("from marked limit 1").fetchall():
            return rows, findings
        kept = {
            name: db.sql(WITHOUT_MARKED[name]).to_arrow_table().cast(table.schema) for name, table in tables.items()
        }
        return EditionRows(**kept), findings


def mark_erased(
    db: DuckDBPyConnection, erased: Erased, aliases: Mapping[str, Collection[str]], prefix: str = ""
) -> Findings:
    """List in a temporary table `marked` the rows of `registrations` and `scans` that go, or that lose their email."""
    define_clues(db, erased.salt)
    rows, findings = in_one_shape(prefix), Findings()
    editions = [name for (name,) in db.sql(f"select distinct edition from ({rows})").fetchall()]
    names = {name: {name, *aliases.get(name, ())} & erased.scopes for name in editions}
    scopes = {EVERYWHERE}.union(*names.values())
    clues = clues_of(db, rows, [each for each in erased.hashes if each.scope in scopes]) if erased.hashes else []

    kinds: dict[Place, set[str]] = {}
    for clue in _readings(clues):
        if found := hashes_to_seek(clue, erased.salt, names[clue.edition]) & erased.hashes:
            kinds.setdefault(clue.place, set()).add(clue.kind)
            findings.aliases |= {each.scope for each in found} - {EVERYWHERE}

    older: dict[Place, set[str]] = {}
    all_names = {name: {name, *aliases.get(name, ())} for name in editions}
    for place, kind, scope in [
        *version_1.matches(db, erased.traces, all_names, prefix),
        *_absent(db, erased, names, prefix),
    ]:
        older.setdefault(place, set()).add(kind)
        kinds.setdefault(place, set()).add(kind)
        findings.aliases |= {scope} - {EVERYWHERE}

    db.register("erased_keys", pa.table({"key": erased.keys}))
    for file, line in db.sql(
        f"select source_file, source_line from ({rows}) semi join erased_keys using (key)"
    ).fetchall():
        kinds.setdefault((file, line), set()).add("key")
    verdicts = [(*place, bool(each - {ADDRESS, BORROWED}) or BORROWED not in each) for place, each in kinds.items()]
    db.register("verdicts", _table(verdicts))
    db.execute("create or replace temp table marked as from verdicts")
    if older:
        findings.taught = _teach(db, erased, rows, older)
    return findings


def _readings(clues: Iterable[Clue]) -> Iterator[Clue]:
    for clue in clues:
        yield clue
        if clue.kind == "email":
            yield from (clue._replace(kind=kind) for kind in (ADDRESS, BORROWED))


def _absent(
    db: DuckDBPyConnection, erased: Erased, names: Mapping[str, set[str]], prefix: str
) -> list[tuple[Place, str, str]]:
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
                found += [(place, _ANY_KIND, scope) for place in zip(*theirs.values(), strict=True)]
    return found


def _teach(db: DuckDBPyConnection, erased: Erased, rows: str, older: Mapping[Place, set[str]]) -> set[Hash]:
    """Hash afresh each clue that an older kind of hash matched, unless that would catch a row which stays."""
    place = "using (source_file, source_line)"
    taught: set[Hash] = set()
    for clue in _readings(clues_of(db, f"from ({rows}) semi join marked {place}")):
        matched = older.get(clue.place, set())
        if clue.kind in matched or (_ANY_KIND in matched and clue.kind not in (ADDRESS, BORROWED)):
            taught |= hashes_to_keep(clue, erased.salt)
    if taught := taught - erased.hashes:
        for clue in clues_of(db, f"from ({rows}) anti join (from marked where is_erased) {place}", taught):
            taught -= hashes_to_seek(clue, erased.salt, [clue.edition])
    return taught


def _table(verdicts: list[tuple[str, int, bool]]) -> pa.Table:
    return pa.table([[verdict[column] for verdict in verdicts] for column in range(len(_MARKED))], schema=_MARKED)
