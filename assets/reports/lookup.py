"""What a user means by an id or an address. Exports number their rows afresh, so one id can name many things."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.reports.addresses import is_address, users_of
from badgelink.assets.text import printable
from badgelink.assets.warehouse import records

_CHOICES_SHOWN = 8


@dataclass(frozen=True)
class Person:
    person_id: str
    retired_id: str | None = None  # what the user typed, if it has since been redirected

    @property
    def full_id(self) -> str:
        return self.person_id


@dataclass(frozen=True)
class Registration:
    show: str
    edition: str
    registration_id: str
    registration_key: int
    person_id: str

    @property
    def full_id(self) -> str:
        return f"{self.show}/{self.edition}/{self.registration_id}"


@dataclass(frozen=True)
class Scan:
    show: str
    edition: str
    exhibitor: str
    scan_id: str
    scan_key: int

    @property
    def full_id(self) -> str:
        return f"{self.show}/{self.edition}/{self.exhibitor}/{self.scan_id}"


Found = Person | Registration | Scan


class NotFound(BadgelinkError):
    """Nothing in the warehouse has this id or address."""


_PEOPLE = """
select text, person_id, null from typed_ids
join (select distinct person_id from registration_people) on text = person_id
union all select text, person_id, text from typed_ids join person_redirects on text = old_person_id
"""


def resolve(db: DuckDBPyConnection, text: str) -> Found:
    """The one thing that `text` names. An email address names the person who uses it, if only one does."""
    [found] = resolve_all(db, [text.strip()]).values()
    if isinstance(found, BadgelinkError):
        raise found
    return found


def resolve_all(db: DuckDBPyConnection, texts: Collection[str]) -> dict[str, Found | BadgelinkError]:
    """What each text names, or why it names no one thing. Any number of person ids and addresses take one pass.

    A person id comes first, since it has no longer form to fall back on.
    """
    db.register("typed_ids", pa.table({"text": pa.array(texts, pa.string())}))
    people = {text: Person(person_id, retired) for text, person_id, retired in db.execute(_PEOPLE).fetchall()}
    users = users_of(db, [text for text in texts if is_address(text)])
    own_ids = "select registration_id as text from registration_people union all select scan_id from scan_matches"
    ids = {
        text
        for (text,) in db.execute(f"select distinct text from ({own_ids}) semi join typed_ids using (text)").fetchall()
    }

    def answer(text: str) -> Found | BadgelinkError:
        if text in people:
            return people[text]
        if text in users:
            found: list[Found] = [
                Person(each) if isinstance(each, str) else _scans(db, scan_key=each)[0] for each in users[text]
            ]
            return _only(found, "Several people use that address, so none of them is meant. Name one of:")
        if (
            found := _by_full_id(db, text)
            or (text in ids and [*_registrations(db, registration_id=text), *_scans(db, scan_id=text)])
            or []
        ):
            return _only(found, f"The id '{printable(text)}' is ambiguous. Write one of:")
        return NotFound(
            "No registration or scan has that address."
            if is_address(text)
            else f"No person, registration or scan has the id '{printable(text)}'. "
            "Give an email address, a person id, show/edition/id for a registration, "
            "or show/edition/exhibitor/id for a scan."
        )

    return {text: answer(text) for text in texts}


def _only(found: list[Found], complaint: str) -> Found | BadgelinkError:
    choices = [printable(each.full_id) for each in found[:_CHOICES_SHOWN]]
    more = [f"and {len(found) - _CHOICES_SHOWN} more"] if len(found) > _CHOICES_SHOWN else []
    return BadgelinkError("\n  ".join([complaint, *choices, *more])) if found[1:] else found[0]


def registrations_of(db: DuckDBPyConnection, person_id: str) -> list[Registration]:
    """A person's registrations, ordered by edition, show and id."""
    return _registrations(db, person_id=person_id)


def _by_full_id(db: DuckDBPyConnection, text: str) -> list[Found]:
    """Folder and file names hold no slash, so any further slashes belong to the id."""
    if text.count("/") < 2:
        return []
    show, edition, rest = text.split("/", 2)
    exhibitor, _, scan_id = rest.partition("/")
    return [
        *(
            _registrations(db, show=show, edition=edition, registration_id=rest)
            or _scans(db, show=show, edition=edition, exhibitor=exhibitor, scan_id=scan_id)
            or _scans(db, show=show, edition=edition, scan_id=rest)
        )
    ]


def _registrations(db: DuckDBPyConnection, **wanted: str) -> list[Registration]:
    columns = "edition, show, registration_id, registration_key, person_id"
    return [Registration(**row) for row in _rows(db, "registration_people", columns, wanted)]


def _scans(db: DuckDBPyConnection, **wanted: str | int) -> list[Scan]:
    return [Scan(**row) for row in _rows(db, "scan_matches", "edition, show, exhibitor, scan_id, scan_key", wanted)]


def _rows(db: DuckDBPyConnection, table: str, columns: str, wanted: Mapping[str, str | int]) -> list[dict]:
    condition = " and ".join(f'"{column}" = ?' for column in wanted)
    selected = ", ".join(f'"{column}"' for column in columns.split(", "))
    return records(db, f"select {selected} from {table} where {condition} order by all", [*wanted.values()])
