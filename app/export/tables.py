"""The exported tables. Registrations are named as `show/edition/id`, since a spreadsheet would round their keys."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.store.erasures import erasure_times
from badgelink.assets.warehouse import Warehouse

_NAMED = """
with named as (select registration_key as key, concat_ws('/', "show", edition, registration_id) as id, person_id
    from registration_people)
"""

_REGISTRATIONS = """
select person_id, r.show, r.edition, r.registration_id, badge_id, first_name, last_name, email, has_own_email, phone,
    has_own_phone, company, job_title, city, postcode, country, attendee_type, seniority, status, is_cancelled,
    is_checked_in, registered_at, checked_in_at,
    registration_key in (select registration_key from standing_consents) as has_standing_consent,
    source_file, source_line
from registrations r join registration_people using (registration_key)
order by person_id, r.edition, r.show, r.registration_id
"""

_MERGES = f"""{_NAMED}
select l.person_id, l.id as left_registration, r.id as right_registration, step, match_bits, match_probability
from merges join named l on l.key = left_key join named r on r.key = right_key
order by all
"""


def queries(db: DuckDBPyConnection) -> dict[str, str]:
    sources = [column for column in db.table("people").columns if column.endswith("_from")]
    people = f"""{_NAMED}
        select people.* replace ({", ".join(f"{column}_row.id as {column}" for column in sources)})
        from people {" ".join(f"left join named {column}_row on {column}_row.key = {column}" for column in sources)}
        order by people.person_id"""
    return {
        "people": people,
        "registrations": _REGISTRATIONS,
        "merges": _MERGES,
        "redirects": "from person_redirects order by all",
    }


def erasures(warehouse: Warehouse) -> pa.Table:
    times = erasure_times(warehouse)
    schema = pa.schema([("person_id", pa.string()), ("erased_at", pa.string())])
    return pa.table([list(times), list(times.values())], schema=schema)
