"""What a user means by "same" or "different" and two IDs.

A person id stands for all of that person's registrations, but for any that are waiting to be split off.
"""

from collections.abc import Sequence
from sqlite3 import Connection

from duckdb import DuckDBPyConnection

from badgelink.app.decisions.keys import keys_of
from badgelink.app.decisions.recording import split_off
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.reports.lookup import Person, Registration, Scan, registrations_of, resolve
from badgelink.assets.store.claims import Claim, Keys


class AlreadyOne(BadgelinkError):
    """Two IDs name the very same thing, as they do once a run has applied a merge."""


def claim_between(store: Connection, db: DuckDBPyConnection, is_same: bool, first_id: str, second_id: str) -> Claim:
    first, second = resolve(db, first_id), resolve(db, second_id)
    if isinstance(first, Scan):
        return _about_scan(db, is_same, first, second)
    if isinstance(second, Scan):
        return _about_scan(db, is_same, second, first)
    left, right = _keys(store, db, first), _keys(store, db, second)
    if left == right:
        remedy = "" if is_same else " To take registrations out of a person, use `badgelink decide split ID...`."
        raise AlreadyOne(f"Both IDs name {first.person_id}, who is one person already.{remedy}")
    if left & right:  # a registration, and the person whom it is part of
        return Claim("people" if is_same else "split", is_same, left & right, left ^ right)
    return Claim("people", is_same, left, right)


def split_by_ids(db: DuckDBPyConnection, ids: Sequence[str]) -> Claim:
    found = [resolve(db, each) for each in ids]
    chosen = [each for each in found if isinstance(each, Registration)]
    if len(chosen) < len(found) or len({each.person_id for each in chosen}) > 1:
        raise BadgelinkError("A split takes registrations of one person. `badgelink explain PERSON_ID` lists them.")
    return split(frozenset(each.registration_key for each in chosen), keys_of(db, chosen[0].person_id))


def split(chosen: Keys, whole: Keys) -> Claim:
    if not chosen or not chosen < whole:
        raise BadgelinkError("Choose the registrations that belong to somebody else, and leave at least one.")
    return Claim("split", False, chosen, whole - chosen)


def _keys(store: Connection, db: DuckDBPyConnection, found: Person | Registration) -> Keys:
    if isinstance(found, Registration):
        return frozenset({found.registration_key})
    keys = keys_of(db, found.person_id)
    return keys - split_off(store, keys)


def _about_scan(db: DuckDBPyConnection, is_same: bool, scan: Scan, other: Person | Registration | Scan) -> Claim:
    if isinstance(other, Scan):
        raise BadgelinkError("Both IDs name scans. Give a scan, and the person or registration that it may belong to.")
    if isinstance(other, Person):
        # A scan follows the registration for its own edition, whoever that turns out to be.
        registrations = registrations_of(db, other.person_id)
        at_the_show = [each for each in registrations if (each.show, each.edition) == (scan.show, scan.edition)]
        other = (at_the_show or registrations)[-1]
    return Claim("scan", is_same, frozenset({scan.scan_key}), frozenset({other.registration_key}))
