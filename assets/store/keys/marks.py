"""A row's marks: a short hash of each of its details. They recognise the row again, and keep names out of the store.

Marks are stored, so the rules here must never change. They use MD5 because DuckDB's own hash differs by release.
"""

import pyarrow as pa

from badgelink.assets.warehouse import connect

# A row's place is in `id`, `exhibitor` and `badge`, which a vendor may renumber. These say whose row it is.
DETAILS = ("given", "surname", "email", "phone", "company", "title", "place", "time")
MARKS = ("id", "exhibitor", "badge", *DETAILS, "initial", "head", "tail")

_HONORIFICS = r"^(?:(?:dr|prof|mr|mrs|ms|mx|miss|sir|herr|frau|mme)[.\s]+)+"

# A hash is never 0, which stands for a missing value.
_MACROS = r"""
create temp macro mark(text) as coalesce((md5_number(nullif(text, '')) >> 97)::integer | 1, 0);
create temp macro letters(text) as regexp_replace(strip_accents(lower(text)), '[^\pL\pM\pN]+', '', 'g');
create temp macro two_letters(text) as coalesce((unicode(nullif(text, '')) * 31 + unicode(text[2:])) % 251 + 1, 0)::integer;
"""

_OWN_COLUMNS = {
    "registrations": """registration_id as own_id, '' as exhibitor, registered_at as time,
        case when extras is not null then array_to_string(extras, ' ') end as extras,
        concat_ws(chr(31), "show", edition, registration_id) as address""",
    "scans": """scan_id as own_id, exhibitor, scanned_at as time, null as extras,
        concat_ws(chr(31), "show", edition, exhibitor, scan_id) as address""",
}

# Text is reduced to what survives a spreadsheet: no leading zeros, no phone prefixes, and times to the minute.
_MARKED = rf"""
with whole as (
    select *, regexp_replace(lower(full_name), '{_HONORIFICS}', '') as whole from ({{rows}})
),
named as (
    select * replace (lower(email) as email),
        letters(case
            when whole is null then regexp_replace(lower(first_name), '{_HONORIFICS}', '')
            when contains(whole, ',') then split_part(whole, ',', 2)
            else regexp_extract(whole, '^(\S+)\s', 1)
        end) as given,
        letters(case
            when whole is null then last_name
            when contains(whole, ',') then split_part(whole, ',', 1)
            else regexp_replace(whole, '^\S+\s', '')
        end) as surname
    from whole
)
select
    (md5_number(address) >> 65)::bigint as key,
    mark(own_id) as id,
    mark(exhibitor) as exhibitor,
    mark(concat(ltrim(badge_id, '0'), extras)) as badge,
    if(length(given) = 1, two_letters(given), mark(given)) as given,
    mark(surname) as surname,
    mark(regexp_extract(email, '[^\s<>,;:"()@]+@[^\s<>,;:"()@]+')) as email,
    coalesce(try_cast(right(regexp_replace(phone, '\D+', '', 'g'), 8) as integer) % 65521, 0) as phone,
    mark(lower(company)) as company,
    mark(lower(job_title)) as title,
    mark(lower(concat(city, ltrim(postcode, '0')))) as place,
    coalesce(epoch_us(time) // 60_000_000 % 2_000_000_160, 0)::integer as time,
    two_letters(given[1]) as initial,
    two_letters(surname[:2]) as head,
    two_letters(surname[-2:]) as tail,
    coalesce(length(given) > 1 and contains(split_part(email, '@', 1), given), false) as spells_given,
    coalesce(length(surname) > 1 and contains(split_part(email, '@', 1), surname), false) as spells_surname
from named
"""


def marks_of(registrations: pa.Table, scans: pa.Table) -> pa.Table:
    """The marks of raw or staged rows, in their order, with the registrations first.

    Beside them are the `key` that the row gets if that is free, and whether its address spells either name.
    """
    with connect() as db:
        db.execute(_MACROS)
        db.register("registrations", registrations)
        db.register("scans", scans)
        shared = "first_name, last_name, full_name, email, phone, company, job_title, city, postcode, badge_id"
        queries = (
            _MARKED.replace("{rows}", f"select {shared}, {own} from {kind}") for kind, own in _OWN_COLUMNS.items()
        )
        return pa.concat_tables(db.sql(query).to_arrow_table() for query in queries)
