"""Finding the people whom opt-out lists name, and remembering their refusals like any other."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.store.database import open_store
from badgelink.assets.store.erased.hashes import define_spellings
from badgelink.assets.store.refusals import save_refusals
from badgelink.assets.warehouse import Warehouse

_KEYS = ["source_file", "source_line", "email_key", "given_key", "surname_key", "company_key"]

# Withholding errs towards too many: everybody who uses a listed address, and everybody of a listed name who has been
# at its company. A name with no company stands for all who bear it, unless its line has an address to go by.
_NAMED = """
create temp table named as
with by_address as (from listed where email_key is not null),
by_name as (from listed where given_key is not null and surname_key is not null)
select registration_key, l.source_file, l.source_line from by_address l join registrations using (email_key)
union
select registration_key, l.source_file, l.source_line from by_address l
join pins on one_spelling(pinned_email) = email_key join registration_people using (person_id)
union
select registration_key, l.source_file, l.source_line from by_name l
join registrations r on r.surname_key = l.surname_key and r.given_key = l.given_key
where r.company_key = l.company_key
    or l.company_key is null
    and (l.source_file, l.source_line) not in (select (source_file, source_line) from by_address)
"""

# A list is taken to speak now, so its refusal is later than everything that the person has said.
_REFUSALS = """
with latest as (
    select person_id, coalesce(max(edition_year), year(current_date)) as year,  -- a contact has no edition
        epoch(max(greatest(answered_at, registered_at)))::bigint as refused_at
    from registrations join registration_people using (registration_key) group by person_id
)
select distinct registration_key, unnest(['sharing', 'marketing']), year, refused_at, false
from named join registration_people using (registration_key) join latest using (person_id)
"""
_PEOPLE = """
select distinct person_id, source_file, source_line from named join registration_people using (registration_key)
order by all
"""


def apply_opt_outs(warehouse: Warehouse, db: DuckDBPyConnection, listed: pa.Table) -> pa.Table:
    """Store a refusal for each person whom the normalised rows `listed` name, and give the table `opt_outs`."""
    with db.cursor() as work:  # its temporary tables go when it closes
        work.register("listed", listed.select(_KEYS))
        define_spellings(work)
        work.execute(_NAMED)
        with open_store(warehouse) as store:
            save_refusals(store, work.execute(_REFUSALS).fetchall())
        return work.sql(_PEOPLE).to_arrow_table()
