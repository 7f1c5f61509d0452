"""A company's name or domain can be one person's alone, as a sole trader's is. It then goes when they are erased.

All of this reads a published database, and its temporary table `marked` of the rows to erase.
"""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from badgelink.assets.linkage.companies.signatures import WORK_DOMAINS
from badgelink.assets.store.identity.company_ids import MARK
from badgelink.assets.warehouse import has_table

# Another person's row that is marked only loses its address.
_SIGNATURES = f"""
with rows as (
    select company, domain, key is not null as loses_domain, is_erased is true as loses_name
    from registration_codes left join marked on key = registration_key
),
names as (select code, value as name from employers where field = 'company'),
domains as ({WORK_DOMAINS}),
signatures as (
    select name, domains.domain, bool_or(loses_domain) as is_theirs,
        bool_and(bool_and(loses_name)) over (partition by name) and name is not null as is_name_lost,
        bool_and(bool_and(loses_domain)) over (partition by domains.domain)
            and domains.domain is not null as is_domain_lost
    from rows left join names on names.code = company left join domains on domains.code = rows.domain
    group by name, domains.domain
)
select if(is_name_lost, name, null), if(is_domain_lost, domain, null), {MARK}
from signatures where is_theirs and (is_name_lost or is_domain_lost)
"""

# Also reads `erased_people`. A company goes whole when none of its spellings is left.
COMPANIES_LEFT = """
create temp table companies_left as
with given as (
    select company_id, company, split_part(email_key, '@', 2) as domain, key is not null as is_marked, is_erased
    from registration_companies join registrations using (registration_key) left join marked on key = registration_key
    union all
    select company_id, company, null, is_erased, is_erased  -- pinned
    from (select *, person_id in (from erased_people) as is_erased from people)
    where company_from is null and company is not null
),
held as (
    select company_id,
        coalesce(list(distinct company) filter (is_erased is not true), []) as typed,
        coalesce(list(distinct domain) filter (not is_marked), []) as used
    from given where company_id in (select company_id from given where is_marked) group by company_id
),
trimmed as (
    select companies.* replace (
        list_filter(spellings, lambda each: typed is null or each in typed) as spellings,
        list_filter(domains, lambda each: used is null or each in used) as domains)
    from companies left join held using (company_id)
)
select * replace (if(name in spellings, name, spellings[1]) as name) from trimmed where spellings != []
"""


@dataclass(frozen=True)
class CompanyTraces:
    """What the store may hold of the names and domains that only the erased rows gave."""

    labels: set[str]  # in corrections
    marks: set[int]  # in claims to company ids


def company_traces(db: DuckDBPyConnection) -> CompanyTraces:
    rows = db.execute(_SIGNATURES).fetchall() if has_table(db, "companies") else []
    return CompanyTraces({label for *labels, _ in rows for label in labels if label}, {mark for *_, mark in rows})
