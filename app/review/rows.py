"""Registrations and scans as the page shows them."""

from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from badgelink.app.decisions.keys import among
from badgelink.assets.fields import CONTACTS
from badgelink.assets.warehouse import edition_order


@dataclass(frozen=True)
class Row:
    key: int
    person_id: str | None
    show: str
    edition: str
    own_id: str
    exhibitor: str | None
    source: str
    name: str
    company: str | None
    job_title: str | None
    email: str | None
    phone: str | None
    town: str
    country: str | None
    badge_id: str | None
    company_key: str | None
    title_key: str | None
    phone_key: str | None
    city_key: str | None
    country_key: str | None
    is_shared_email: bool
    is_shared_phone: bool
    is_cancelled: bool
    extras: list[str | None] | None

    @property
    def details(self) -> tuple[str | None, ...]:
        """What a reviewer judges by. The row's place in its file may change without making it another."""
        return self.name, self.company, self.job_title, self.email, self.phone, self.town, self.country

    @property
    def event(self) -> str:
        return f"{self.show} {self.edition}"

    @property
    def year(self) -> str:
        return "CRM" if self.show == CONTACTS else self.edition[:4]


_DETAILS = """
    source_file || ', line ' || source_line as source, concat_ws(' ', first_name, last_name) as name, company,
    job_title, email, phone, concat_ws(' ', postcode, city) as town, country, badge_id,
    company_key, title_key, phone_key, city_key, country_key
"""


class PeoplesRows:
    """People's registrations. In a million rows, finding a few takes too long, so the `queued` are read beforehand."""

    def __init__(self, db: DuckDBPyConnection, queued: Iterable[str]) -> None:
        self._db, self._queued = db, set(queued)
        self._table = self._read(self._queued)

    def of(self, person_ids: list[str]) -> list[Row]:
        table = self._table if self._queued.issuperset(person_ids) else self._read(person_ids)
        is_theirs = pc.is_in(table["person_id"], pa.array(person_ids, pa.string()))
        return [Row(**row) for row in table.filter(is_theirs).to_pylist()]

    def _read(self, person_ids: Iterable[str]) -> pa.Table:
        self._db.register("wanted_people", pa.table({"person_id": pa.array(person_ids, pa.string())}))
        return self._db.sql(_registrations(self._db, "person_id in (from wanted_people)")).to_arrow_table()


def rows_with_keys(db: DuckDBPyConnection, keys: Iterable[int]) -> list[Row]:
    return [Row(*row) for row in db.execute(_registrations(db, f"registration_key in {among(keys)}")).fetchall()]


def scan_rows(db: DuckDBPyConnection, keys: Iterable[int]) -> list[Row]:
    query = f"""
        select scan_key, null, "show", edition, scan_id, exhibitor, {_DETAILS}, false, false, false, null
        from scans where scan_key in {among(keys)}
    """
    return [Row(*row) for row in db.execute(query).fetchall()]


def _registrations(db: DuckDBPyConnection, condition: str) -> str:
    """The query for Row's fields, latest first."""
    return f"""
        select registration_key as key, person_id, "show", edition, registration_id as own_id,
            null::varchar as exhibitor, {_DETAILS},
            email is not null and not has_own_email as is_shared_email,
            phone_key is not null and not has_own_phone as is_shared_phone, is_cancelled, extras
        from registrations join (
            select registration_key, person_id, has_own_email, has_own_phone from registration_people where {condition}
        ) using (registration_key)
        order by {edition_order(db, "registrations.")} desc, registered_at desc, "show", registration_id
    """
