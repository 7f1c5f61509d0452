"""An edition's rows as the warehouse takes them: without erased or expired people, and each with its lasting key.

`load_edition` changes nothing, so its result may be refused. `remember` makes the keys last. Both may be called for
several editions at once, and in any order.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from sqlite3 import Connection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.arrow import with_columns
from badgelink.assets.fields import CONTACTS
from badgelink.assets.intake.editions import Edition
from badgelink.assets.intake.reader import EditionRows, read_edition
from badgelink.assets.settings import Settings
from badgelink.assets.store.database import open_store, revise
from badgelink.assets.store.erased.filter import set_aside
from badgelink.assets.store.erased.hashes import Hash
from badgelink.assets.store.erasures import add_hashes, recall_erased
from badgelink.assets.store.keys import ledgers
from badgelink.assets.store.keys.assigning import Assignment, assign, first_keys
from badgelink.assets.store.keys.ledgers import Summary
from badgelink.assets.store.keys.marks import marks_of
from badgelink.assets.store.keys.renames import same_rows_as
from badgelink.assets.store.keys.version_1 import adopt_keys
from badgelink.assets.store.refusals import REFUSALS_STATE, remember_refusals
from badgelink.assets.store.retention.closed import closed_editions
from badgelink.assets.store.retention.keeping_out import are_expired_contacts, without_expired
from badgelink.assets.warehouse import Warehouse


@dataclass(frozen=True)
class Loaded:
    rows: EditionRows
    # Each show/edition that this one was called before. Rows kept under those names are these rows: drop them.
    renamed_from: list[str]
    _name: str
    _present: Collection[str]
    _taken_over: str | None
    _summary: Summary
    _assignment: Assignment
    _taught: Mapping[Hash, date]
    _known_keys: pa.ChunkedArray


def load_edition(
    warehouse: Warehouse, edition: Edition, settings: Settings, editions_present: Collection[str]
) -> Loaded:
    """Read an edition. `editions_present` is the show/edition of everything in the data folder, loaded now or not."""
    adopt_keys(warehouse)
    return _identify(warehouse, edition.key, read_edition(edition, settings), editions_present)


def remember(warehouse: Warehouse, loaded: Loaded) -> Loaded:
    """Make the keys and refusals of accepted rows last, before those rows are written. Write the rows that it returns.

    They differ from the given ones only if another edition has meanwhile taken over the same renamed edition's keys.
    """
    with open_store(warehouse, lock=True) as store:
        if not loaded._taken_over or ledgers.drop_ledger(store, loaded._taken_over):
            remember_refusals(store, loaded.rows.raw_registrations, loaded._known_keys)
            ledgers.save_ledger(store, loaded._name, loaded._summary, loaded._assignment.entries)
            ledgers.save_doubts(store, loaded._assignment.doubts, loaded._assignment.returned)
            add_hashes(store, loaded._taught)
            return loaded
    return remember(warehouse, _identify(warehouse, loaded._name, loaded.rows, loaded._present))


def remember_only_refusals(warehouse: Warehouse, loaded: Loaded) -> None:
    """For rows that will not be loaded: whoever was in the edition before, and now says no, is heeded all the same."""
    rows = loaded.rows.raw_registrations
    familiar = rows.filter(pc.is_in(rows["registration_key"], loaded._known_keys))
    with open_store(warehouse, lock=True) as store:
        before = store.execute(REFUSALS_STATE).fetchall()
        remember_refusals(store, familiar, loaded._known_keys)
        if store.execute(REFUSALS_STATE).fetchall() != before:
            revise(store)  # no table changes, so nothing else would tell the run


def with_first_keys(rows: EditionRows) -> EditionRows:
    """The rows with the keys that a new warehouse would give them, for work that has no warehouse."""
    return _keyed(rows, first_keys(rows))


def _identify(warehouse: Warehouse, name: str, rows: EditionRows, present: Collection[str]) -> Loaded:
    with open_store(warehouse) as store:
        known, erased, closed = ledgers.summaries(store), recall_erased(store), closed_editions(store)
    # Under a new name, a closed edition's files are as long as they were before the retention period thinned its rows.
    known |= {each: replace(known[each], size=closed[each].size) for each in known.keys() & closed.keys()}

    def names_of(editions: Iterable[str]) -> set[str]:
        return {each for edition in editions if edition in known for each in (edition, *known[edition].aliases)}

    # A new edition may be one that has gone, even if too much has changed to be sure. Its erasures count here too.
    scopes = names_of([name] if name in known else known.keys() - set(present))
    kept, findings = set_aside(erased, rows, {name: scopes})
    marks = marks_of(kept.raw_registrations, kept.raw_scans)
    alike = same_rows_as(name, marks, known)
    if erased and not names_of(alike) <= scopes:
        kept, findings = set_aside(erased, rows, {name: scopes | names_of(alike)})
        marks = marks_of(kept.raw_registrations, kept.raw_scans)

    with open_store(warehouse) as store:
        store.execute("begin")  # the reads below see one state, whatever other editions remember meanwhile
        now = ledgers.summaries(store)
        taken_over = next((other for other in alike if other in now and other not in present), None)
        own = [each for each in (name, taken_over) if each in now]
        entries = ledgers.entries_of(store, own)
        copied = ledgers.entries_of(store, [] if taken_over else alike[:1])
        taken = _taken_elsewhere(store, name, now)
        is_expired = are_expired_contacts(store, marks) if name.startswith(f"{CONTACTS}/") else np.zeros(0, bool)
    assignment = assign(marks, kept, entries, taken, copied)
    if closed.keys() & own:
        is_expired = ~np.isin(assignment.keys, entries["key"].to_numpy())
    if is_expired.any():
        kept = without_expired(kept, is_expired)
        assignment = assign(marks_of(kept.raw_registrations, kept.raw_scans), kept, entries, taken, copied)
    former = sorted({each for ledger in own for each in (ledger, *now[ledger].former_names)} - {name})
    renamed_from = [each for each in former if each == taken_over or each not in {*now, *present}]
    summary = Summary(former, aliases=sorted((names_of([*own, *alike[:1]]) | findings.aliases) - {name}))
    keyed = _keyed(kept, assignment.keys)
    return Loaded(keyed, renamed_from, name, present, taken_over, summary, assignment, findings.taught, entries["key"])


def _taken_elsewhere(store: Connection, name: str, known: Mapping[str, Summary]) -> np.ndarray:
    """A first key is made from the edition's name, so an edition that once had this name may hold the same one."""
    namesakes = [other for other, ledger in known.items() if name in ledger.former_names]
    return np.append(ledgers.entries_of(store, namesakes)["key"].to_numpy(), ledgers.spent_keys(store))


def _keyed(rows: EditionRows, keys: np.ndarray) -> EditionRows:
    first_scan = len(rows.raw_registrations)
    return replace(
        rows,
        raw_registrations=with_columns(rows.raw_registrations, registration_key=keys[:first_scan]),
        raw_scans=with_columns(rows.raw_scans, scan_key=keys[first_scan:]),
    )
