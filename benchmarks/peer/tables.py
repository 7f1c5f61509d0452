"""A portfolio's CSV files as the clean tables that Splink needs. Runs in Splink's environment, without badgelink."""

import tomllib
from pathlib import Path

from duckdb import DuckDBPyConnection

# Headings as `badgelink sample` writes them. `[columns]` in badgelink.toml names others.
HEADINGS = {
    "registration_id": "Registration ID",
    "scan_id": "Scan ID",
    "badge_id": "Badge ID",
    "first_name": "First Name",
    "last_name": "Last Name",
    "full_name": "Name",
    "email": "Email",
    "phone": "Mobile",
    "company": "Company",
    "job_title": "Job Title",
    "city": "City",
    "postcode": "Postcode",
}
CLEANED = {
    "first_name": "first_name_of({})",
    "last_name": "real_name(words({}))",
    "email": "email_of({})",
    "phone": "phone_of({})",
    "company": "company_of({})",
    "job_title": "words({})",
    "city": "words({})",
    "postcode": "replace(words({}), ' ', '')",
}
# An address or number typed by people with three different pairs of initials belongs to a workplace.
PEOPLE = """
create table people as
with typed as (select row_number() over () as unique_id, {columns} from files),
shared_emails as (select email from typed group by email having count(distinct first_name[1] || last_name[1]) > 2),
shared_phones as (select phone from typed group by phone having count(distinct first_name[1] || last_name[1]) > 2)
select * replace (
    if(email in (from shared_emails) or is_role_inbox(email), null, email) as email,
    if(phone in (from shared_phones), null, phone) as phone
)
from typed
"""
SCANS = """
create table scanned as
select row_number() over () as unique_id, * exclude (name),
    name.split(' ')[1] as first_name, nullif(name.regexp_replace('^\\S+ ?(\\pL )?', ''), '') as last_name
from (select {columns} from files)
"""


class Portfolio:
    def __init__(self, db: DuckDBPyConnection, data: Path) -> None:
        self.db, self.data = db, data
        file = data / "badgelink.toml"
        settings = tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}
        self.extra: dict[str, str] = settings.get("extra", {})
        self.headings = HEADINGS | settings.get("columns", {})
        db.execute(Path(__file__).with_name("cleaning.sql").read_text(encoding="utf-8"))

    def load_people(self) -> dict[str, str]:
        """Make the table `people`. Returns the kind of each field that the files have."""
        found = self._open("*/*/registrations*.csv")
        columns = [f"{found['registration_id']} as registration_id", "parse_path(filename)[-3:-2]::varchar as edition"]
        columns += [f"{found.get('badge_id', 'null::varchar')} as badge_id"]
        columns += [f"{clean.format(found.get(field, 'null::varchar'))} as {field}" for field, clean in CLEANED.items()]
        columns += [f"words({quoted(heading)}) as extra_{number}" for number, heading in enumerate(self.extra)]
        self.db.execute(PEOPLE.format(columns=", ".join(columns)))
        extras = {f"extra_{number}": kind for number, kind in enumerate(self.extra.values())}
        return {field: field for field in CLEANED if field in found} | extras

    def load_scans(self) -> bool:
        """Make the table `scanned`, if there are scans."""
        if not any(self.data.glob("*/*/scans/*.csv")):
            return False
        found = dict.fromkeys(HEADINGS, "null::varchar") | self._open("*/*/scans/*.csv")
        name = f"coalesce(in_reading_order({found['full_name']}), {found['first_name']} || ' ' || {found['last_name']})"
        columns = [f"{found[field]} as {field}" for field in ("scan_id", "badge_id")]
        columns += [f"{CLEANED[field].format(found[field])} as {field}" for field in ("email", "company")]
        columns += [f"first_name_of({name}) as name", "parse_path(filename)[-4:-3]::varchar as edition"]
        self.db.execute(SCANS.format(columns=", ".join(columns)))
        return True

    def _open(self, pattern: str) -> dict[str, str]:
        """Make the view `files`. Returns the quoted heading of each field that it has."""
        paths = sorted(map(str, self.data.glob(pattern)))
        files = self.db.read_csv(paths, all_varchar=True, filename=True, sep=",", quotechar='"', sample_size=100)
        files.create_view("files")
        return {field: quoted(heading) for field, heading in self.headings.items() if heading in files.columns}


def quoted(heading: str) -> str:
    return '"' + heading.replace('"', '""') + '"'
