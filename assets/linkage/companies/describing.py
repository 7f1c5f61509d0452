"""Each company's best name, spellings and domains. A domain that nobody gave a company name with is no company."""

from duckdb import DuckDBPyConnection

from badgelink.assets.linkage.companies.signatures import SIGNATURE

_PLACED = f"""
create temp table placed as
select registration_key, code, signatures.company
from (select registration_key, {SIGNATURE} as signature from registration_codes) join signatures using (signature)
"""

# A person counts a quarter as much for each year since the name was last given, so a new name soon takes over. A name
# given once, and not borne out by its domain, is often a slip, and hardly counts.
_DESCRIBED = """
create temp table described as
with aged as (select *, (max(last_day) over (partition by company) - last_day) / 365 as years from signatures),
weighed as (
    select company, code, any_value(name) as name,
        sum(round(1e6 * people * 0.25 ** coalesce(years, 4))::bigint)
            * if(sum(registrations) > 1 or bool_or(is_vouched), 100, 1) as weight
    from aged where name is not null group by company, code
),
best as (
    select company, arg_max(struct_pack(code, name), (weight, strlen(name), name)) as best
    from weighed group by company
),
typed as (
    select placed.company, code, registrations.company as spelling, count(*) as uses
    from placed join registrations using (registration_key) where code is not null group by all
    union all
    select signatures.company, code, value, 0 from pinned_employers join signatures using (signature) where code < 0
),
spelt as (
    select company, list(spelling order by uses desc, spelling) as spellings, any_value(best.name) as name_key,
        arg_max(spelling, (
            code = best.code, uses * if(spelling in (lower(spelling), upper(spelling)), 1, 3), spelling)) as name
    from typed join best using (company) group by company
),
domains as (
    select company, list(domain order by people desc, domain) as domains
    from (select company, domain, sum(people) as people from signatures where domain is not null group by all)
    group by company
)
select spelt.*, coalesce(domains, []) as domains from spelt left join domains using (company)
"""


def describe_companies(db: DuckDBPyConnection) -> None:
    """Make `described`, with a row for each company, and `placed`, with each registration's."""
    db.execute(_PLACED)
    db.execute(_DESCRIBED)
