"""The exported tables. Registrations are named as `show/edition/id`, since a spreadsheet would round their keys.

A warehouse that an earlier release built lacks some columns until the next run, and is exported without them.
"""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from badgelink.app.audience import tables as audience
from badgelink.assets.fields import CONTACTS
from badgelink.assets.last_run import run_settings
from badgelink.assets.store.erasures import erasure_times
from badgelink.assets.text import sql_name
from badgelink.assets.warehouse import Warehouse, edition_order, has_table

IN_ONE_FORM = "coalesce(e164_phone, phone) as phone, coalesce(country_name, country) as country"  # of `people`
_IDS = """select registration_key, concat_ws('/', "show", edition, registration_id) from registration_people"""

_REGISTRATIONS = f"""
select person_id, r.show, r.edition, r.registration_id, badge_id, first_name, last_name, email, has_own_email,
    {{phone}} as phone, has_own_phone, company, job_title, city, postcode, {{country}} as country, attendee_type,
    seniority, status, is_cancelled, is_checked_in, registered_at, checked_in_at,
    registration_key in (select registration_key from standing_consents) as has_standing_consent,
    source_file, source_line {{more}}
from registrations r join registration_people using (registration_key) {{countries}}
where r.show != '{CONTACTS}'
order by person_id, {{in_time}}, r.show, r.registration_id
"""

_MERGES = f"""
with named(key, id) as materialized ({_IDS})
select person_id, l.id as left_registration, r.id as right_registration, step, match_bits, match_probability
from merges join named l on l.key = left_key join named r on r.key = right_key
join registration_people on registration_key = left_key
order by all
"""

# A scan that is in doubt has no person: its best candidate may be somebody else.
_SCANS = """
select if(status = 'matched', person_id, null) as person_id, s.show, s.edition, s.exhibitor, s.scan_id, status,
    match_probability, scanned_at, badge_id, first_name, last_name, email, {phone} as phone, company, job_title,
    source_file, source_line
from scans s join scan_matches using (scan_key)
order by s.show, {in_time}, s.exhibitor, source_file, source_line
"""


def queries(db: DuckDBPyConnection) -> dict[str, str]:
    """For every table but `people` and `erasures`."""
    found = {
        "registrations": _registrations(db),
        "merges": _MERGES,
        "redirects": "from person_redirects order by all",
        "scans": _SCANS.format(phone=_phone(db, "scans"), in_time=edition_order(db, "s.")),
    }
    if has_table(db, "audience_estimates"):
        audience.cover(db)
        found |= {f"audience_{name}": query for name, query in audience.QUERIES.items()}
    if has_table(db, "contact_people") and len(db.table("contact_people")):
        found["contact_people"] = "select source, contact_id, person_id from contact_people order by all"
    return found


def carried_values(db: DuckDBPyConnection) -> dict[str, str]:
    """SQL for each [carry] value, by its name."""
    return {name: f"json_extract_string(carried, '{name}')" for name in run_settings(db).carry}


def people(db: DuckDBPyConnection) -> pa.Table:
    stored, columns = db.table("people").columns, "*"
    if "e164_phone" in stored:
        columns = f"* exclude (e164_phone, country_name, carried) replace ({IN_ONE_FORM}) {_carried(db, stored)}"
    table = db.sql(f"select {columns} from people order by person_id").to_arrow_table()
    # All the keys are looked up at once, as a join for each column would take three times as long.
    sources, (keys, ids) = [name for name in stored if name.endswith("_from")], db.sql(_IDS).to_arrow_table().columns
    wanted = pa.chunked_array([chunk for name in sources for chunk in table[name].chunks], pa.int64())
    named = ids.combine_chunks().take(pc.index_in(wanted, keys.combine_chunks()))
    for number, name in enumerate(sources):
        table = table.set_column(table.column_names.index(name), name, named.slice(number * len(table), len(table)))
    return table


def _registrations(db: DuckDBPyConnection) -> str:
    stored = db.table("registrations").columns
    query = partial(_REGISTRATIONS.format, phone=_phone(db, "registrations"), in_time=edition_order(db, "r."))
    if "e164_phone" not in stored:
        return query(country="country", more="", countries="")
    return query(
        country="coalesce(countries.name, country)",
        more=f", upper(countries.code) as country_code {_carried(db, [*stored, *db.table('people').columns])}",
        countries="left join countries on countries.code = country_key",
    )


def _phone(db: DuckDBPyConnection, table: str) -> str:
    return "coalesce(e164_phone, phone)" if "e164_phone" in db.table(table).columns else "phone"


def _carried(db: DuckDBPyConnection, taken: list[str]) -> str:
    """The carried columns, to follow a list of others."""
    return "".join(
        f", {value} as {sql_name(f'carried_{name}' if name in taken else name)}"
        for name, value in carried_values(db).items()
    )


def erasures(warehouse: Warehouse) -> pa.Table:
    times = erasure_times(warehouse)
    schema = pa.schema([("person_id", pa.string()), ("erased_at", pa.string())])
    return pa.table([list(times), list(times.values())], schema=schema)
