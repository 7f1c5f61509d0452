"""What a user means by an ID. Exports number their rows afresh for each edition, so one id can name many things."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.text import printable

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


def resolve(db: DuckDBPyConnection, text: str) -> Found:
    """The one thing that `text` names. A person id comes first, since it has no longer form to fall back on."""
    text = text.strip()
    if person := _person(db, text):
        return person
    found = _by_full_id(db, text) or [*_registrations(db, registration_id=text), *_scans(db, scan_id=text)]
    if not found:
        raise BadgelinkError(
            f"No person, registration or scan has the id '{printable(text)}'. "
            "Give a person id, show/edition/id for a registration, or show/edition/exhibitor/id for a scan."
        )
    if len(found) > 1:
        choices = [printable(each.full_id) for each in found[:_CHOICES_SHOWN]]
        more = [f"and {len(found) - _CHOICES_SHOWN} more"] if len(found) > _CHOICES_SHOWN else []
        raise BadgelinkError("\n  ".join([f"The id '{printable(text)}' is ambiguous. Write one of:", *choices, *more]))
    return found[0]


def registrations_of(db: DuckDBPyConnection, person_id: str) -> list[Registration]:
    """A person's registrations, ordered by edition, show and id."""
    return _registrations(db, person_id=person_id)


def _person(db: DuckDBPyConnection, text: str) -> Person | None:
    if db.execute("select 1 from registration_people where person_id = ? limit 1", [text]).fetchall():
        return Person(text)
    rows = db.execute("select person_id from person_redirects where old_person_id = ?", [text]).fetchall()
    return Person(rows[0][0], retired_id=text) if rows else None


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


def _scans(db: DuckDBPyConnection, **wanted: str) -> list[Scan]:
    return [Scan(**row) for row in _rows(db, "scan_matches", "edition, show, exhibitor, scan_id, scan_key", wanted)]


def _rows(db: DuckDBPyConnection, table: str, columns: str, wanted: dict[str, str]) -> list[dict]:
    condition = " and ".join(f'"{column}" = ?' for column in wanted)
    selected = ", ".join(f'"{column}"' for column in columns.split(", "))
    rows = db.execute(f"select {selected} from {table} where {condition} order by all", [*wanted.values()]).fetchall()
    return [dict(zip(columns.split(", "), row, strict=True)) for row in rows]
