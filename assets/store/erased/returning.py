"""Somebody erased who registers again has chosen to return. That registration comes in, and none of their history."""

import hashlib
from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from duckdb import DuckDBPyConnection

from badgelink.assets.fields import CONTACTS
from badgelink.assets.intake.repeats import MADE_UP_ID
from badgelink.assets.store.erased.hashes import EVERYWHERE, Hash, Place, in_one_shape

_CAUGHT = """
select source_file, source_line, edition, is_scan, own_id, time::date, address, nullif(right(phone, 8), ''),
    unhex(sha256(concat_ws(chr(31), getvariable('salt'), names[1], address, firm)))
from ({rows}) semi join (from marked where is_erased) using (source_file, source_line)
"""


@dataclass(frozen=True)
class Caught:
    """A row that is recognised as an erased person's."""

    edition: str
    is_scan: bool
    is_erased_row: bool  # it is one of the very rows that were erased, and can never return
    day: date | None
    contacts: set[str]
    digest: bytes  # by which an officer's admission knows it

    @property
    def date_hash(self) -> Hash:
        """Of the row with its date. No clue has this bucket."""
        return Hash(EVERYWHERE, 0, hashlib.sha256(self.digest + str(self.day).encode()).digest()[:16])


def caught_rows(db: DuckDBPyConnection, rows: str, kinds: Mapping[Place, set[str]]) -> dict[Place, Caught]:
    """The rows that the table `marked` lists as erased. `kinds` are those of the hashes that matched each."""
    caught = {}
    for file, line, edition, is_scan, own_id, day, address, phone, digest in db.sql(
        _CAUGHT.format(rows=rows)
    ).fetchall():
        telling = {"key", "time", "absent"}
        telling |= set() if MADE_UP_ID.fullmatch(own_id) else {"id"}
        telling |= {"details"} if day else set()
        is_erased_row, contacts = bool(kinds[file, line] & telling), {address, phone} - {None}
        is_contact = edition.startswith(f"{CONTACTS}/")  # its date is that of an edit, and no choice of the person's
        caught[file, line] = Caught(edition, is_scan, is_erased_row, None if is_contact else day, contacts, digest)
    return caught


def digests_of_marked(db: DuckDBPyConnection) -> list[bytes]:
    """Of the staged rows that are being erased, so that any admission of theirs can be ended."""
    return [row[-1] for row in db.sql(_CAUGHT.format(rows=in_one_shape())).fetchall()]


def future_dates(caught: Mapping[Place, Caught]) -> set[Hash]:
    """Such a date is a slip, and is to be remembered as one, or it would let its row in when the day came."""
    latest = date.today() + timedelta(days=1)  # the show's clock may be a day ahead
    return {row.date_hash for row in caught.values() if row.day and row.day > latest and not row.is_erased_row}


def returning(
    caught: Mapping[Place, Caught],
    erased_on: Mapping[Place, date],
    admitted: Mapping[str, Collection[bytes]],
    false_dates: Container[Hash],
) -> set[Place]:
    """The registrations that are dated after their erasure or `admitted` to their edition, and those people's scans."""
    fresh = {place: row for place, row in caught.items() if not row.is_erased_row}
    registrations = {
        place
        for place, row in fresh.items()
        if not row.is_scan
        and (
            (row.day and row.day > erased_on[place] and row.date_hash not in false_dates)
            or row.digest in admitted[row.edition]
        )
    }
    contacts = {(fresh[place].edition, contact) for place in registrations for contact in fresh[place].contacts}
    return registrations | {
        place
        for place, row in fresh.items()
        if row.is_scan
        and not (row.day and row.day <= erased_on[place])
        and any((row.edition, contact) in contacts for contact in row.contacts)
    }
