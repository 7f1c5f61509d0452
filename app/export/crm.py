"""What each source of contacts should import, under its own headings: duplicates, new people and changed fields."""

import re

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.app.export.tables import IN_ONE_FORM
from badgelink.assets.fields import CONTACTS
from badgelink.assets.intake.repeats import MADE_UP_ID
from badgelink.assets.intake.vocabulary import USUAL, fold, meaning_of
from badgelink.assets.text import sql_name
from badgelink.assets.warehouse import LOOKALIKES, has_table

FILES = ("duplicates", "new", "updates")

# A name in a CRM was checked by somebody, so no nickname or other spelling replaces it.
_FULLER = "length({old}.given_key) = 1 and starts_with({new}.given_key, {old}.given_key) and {new}.given_key[2] != ''"
_RENAMED = """levenshtein({new}.surname_key, {old}.surname_key) > 2 and {new}.surname_key != {old}.given_key
    and not contains({old}.surname_key, {new}.surname_key)"""


def _other(key: str) -> str:
    return f"{{new}}.{key} is distinct from {{old}}.{key}"


# Each field: the column of `people` that names the row behind it, and SQL for whether that row has another value.
_FIELDS = {
    "first_name": ("name_from", _FULLER),
    "last_name": ("name_from", _RENAMED),
    "full_name": ("name_from", f"({_FULLER} or {_RENAMED})"),
    "email": ("email_from", _other("email_key")),
    "phone": ("phone_from", _other("phone_key")),
    "company": ("company_from", _other("stint_key")),  # another spelling of the same employer is no news
    "job_title": ("job_title_from", _other("title_key")),
    "city": ("city_from", _other("city_key")),
    "postcode": ("postcode_from", _other("postcode_key")),
    "country": ("country_from", _other("country_key")),
}

# `best` is `people` as a CRM takes them. Of a person's contacts, the one that was changed last is kept.
_SET_UP = f"""
create or replace temp view best as
select * replace ({IN_ONE_FORM}),
    nullif(concat_ws(' ', first_name, last_name), '') as full_name,
    nullif(not has_marketing_consent and consented_editions is null
        and person_id in (select person_id from refusals where purpose = 'sharing'), false) as is_opted_out
from people;

create or replace temp table theirs as
select registrations.*, person_id, stint_key
from registrations join registration_people using (registration_key)
where person_id in (select person_id from contact_people where source = getvariable('source'));

create or replace temp table entries as
select *, split_part(registration_id, '~', 1) as contact_id,
    first(contact_id) over (partition by person_id order by registered_at desc, registration_id) as kept_id,
    not regexp_full_match(contact_id, '{MADE_UP_ID.pattern}') as has_id
from theirs where "show" = '{CONTACTS}' and edition = getvariable('source');
"""

_DUPLICATES = """
with told as (
    select *, coalesce(full_name, concat_ws(' ', first_name, last_name)) as name from entries
    qualify row_number() over (partition by person_id, contact_id order by registered_at desc, registration_id) = 1
)
select copy.person_id,
    if(kept.has_id, kept.contact_id, null) as keep_id, if(copy.has_id, copy.contact_id, null) as duplicate_id,
    kept.name as keep_name, copy.name as duplicate_name, kept.email as keep_email, copy.email as duplicate_email,
    kept.source_line as keep_line, copy.source_line as duplicate_line
from told as copy join told as kept on kept.person_id = copy.person_id and kept.contact_id = copy.kept_id
where copy.contact_id != copy.kept_id order by all
"""

# Importing somebody who may be a contact already would make a duplicate or, by their address, overwrite another.
_LACKING = f"""
from best
semi join (
    from registrations join registration_people using (registration_key)
    where not is_contact and not is_cancelled and (surname_key is not null or has_own_email and first_name is null)
) using (person_id)
anti join (
    select person_id from entries union all select other_id from {LOOKALIKES} semi join entries using (person_id)
) using (person_id)
anti join entries using (email)
"""


def sources(db: DuckDBPyConnection) -> list[str]:
    query = "select distinct source from contact_people order by 1"
    return [source for (source,) in db.execute(query).fetchall()] if has_table(db, "contact_people") else []


def imports_for(db: DuckDBPyConnection, source: str, carried: dict[str, str]) -> dict[str, pa.Table]:
    """The source's three tables, by the names in FILES. `carried` is SQL for each [carry] value, by its name."""
    db.execute("set variable source = ?", [source])
    db.execute(_SET_UP)
    headings = _headings(db, source)
    queries = (_DUPLICATES, _new(headings, carried), _updates(headings))
    return {name: db.sql(query).to_arrow_table() for name, query in zip(FILES, queries, strict=True)}


def _headings(db: DuckDBPyConnection, source: str) -> dict[str, str]:
    """The heading under which the source has each field. Its opt-out from email is the field `refusal`."""
    query = """select arg_max(columns_read, (rows_accepted, source_file)) from source_files
               where "show" = ? and edition = ?"""
    [(columns_read,)] = db.execute(query, [CONTACTS, source]).fetchall()
    uses = re.findall(r"(.*?) -> ([\w. ]+)(?:, |$)", columns_read)
    # Any number may go in "Phone", and not in "Mobile".
    uses.sort(key=lambda use: (meaning := meaning_of(fold(use[0]), "contacts")) is None or meaning.rank[0] != USUAL)
    found = {use: heading for heading, use in reversed(uses) if use != "refusal" or _is_email_opt_out(heading)}
    if "last_name" in found:
        found.pop("full_name", None)  # a CRM makes it from the parts
    return found


def _is_email_opt_out(heading: str) -> bool:
    return "mail" in fold(heading) and not re.search(r"[:\d]", heading)  # HubSpot has one for each kind of email too


def _value(field: str, heading: str) -> str:
    return "best.country_code" if field == "country" and fold(heading).endswith("code") else f"best.{field}"


def _new(headings: dict[str, str], carried: dict[str, str]) -> str:
    unused = {"first_name", "last_name"} if "full_name" in headings else {"full_name"}
    columns = {headings.get(field, field): field for field in _FIELDS if field not in unused}
    values = {heading: _value(field, heading) for heading, field in columns.items()}
    last = _consents(headings, "true") | {"person_id": "person_id"}
    taken = {heading.casefold() for heading in values | last}
    for name, value in carried.items():
        values[headings.get(f"carry.{name}", f"carried_{name}" if name in taken else name)] = value
    # A mailing list, or any source with no opt-out of its own, would write to whomever it is given.
    is_wanted = "true" if "refusal" in headings else "best.has_marketing_consent is not false"
    return f"select {_selected(values | last)} {_LACKING} where {is_wanted} order by person_id"


def _updates(headings: dict[str, str]) -> str:
    """Only the kept contact is brought up to date, as a CRM may refuse one address on two. A refusal goes to all."""
    fields = {field: headings[field] for field in _FIELDS if field in headings}
    values = {
        heading: f"if({_is_news(field)}, {_value(field, heading)}, null)" for field, heading in fields.items()
    } | _consents(headings, "best.has_marketing_consent is false and entry.has_marketing_consent is not false")
    givers = dict.fromkeys(_FIELDS[field][0] for field in fields)
    return f"""
        select distinct * from (
            select entry.contact_id as {sql_name(headings.get("registration_id", "contact_id"))}, {_selected(values)},
                best.person_id
            from entries as entry join best using (person_id)
            {" ".join(f"left join theirs as {each}_row on {each}_row.registration_key = {each}" for each in givers)}
            where entry.has_id)
        where {" or ".join(f"{sql_name(heading)} is not null" for heading in values)}
        order by 1, person_id"""


def _is_news(field: str) -> str:
    """SQL: the contact lacks the field, or a pin or a later row differs. A row with no time is from its year's end."""
    giver, is_other = _FIELDS[field]
    is_other = is_other.format(new=f"{giver}_row", old="entry")
    given_at = f"coalesce({giver}_row.registered_at, make_date({giver}_row.edition_year, 12, 31))"
    is_later = f"({given_at} > entry.registered_at or entry.registered_at is null)"
    differs = f"if({giver} is null, best.{field} != entry.{field}, {is_other} and {is_later})"
    return f"entry.contact_id = entry.kept_id and (entry.{field} is null or {differs})"


def _consents(headings: dict[str, str], is_news: str) -> dict[str, str]:
    """The CRM's own opt-out is read back as a refusal of sharing too, so only those who refuse both get it."""
    values = {headings["refusal"]: "best.is_opted_out"} if "refusal" in headings else {}
    values["has_marketing_consent"] = "best.has_marketing_consent"
    return {heading: f"if({is_news}, {value}, null)" for heading, value in values.items()}


def _selected(values: dict[str, str]) -> str:
    return ", ".join(f"{value} as {sql_name(heading)}" for heading, value in values.items())
