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
create temp macro commonest_first(text, uses) as
    list_transform(list_sort(list(struct_pack(turn := -uses, item := text))), lambda each: each.item);
create temp macro typing(spelling) as if(spelling in (lower(spelling), upper(spelling)), 1, 3);

create temp table described as
with aged as (select *, (max(last_day) over (partition by company) - last_day) / 365 as years from signatures),
weighed as (
    select company, code, any_value(name) as name,
        sum(round(1e6 * people * 0.25 ** coalesce(years, 4))::bigint)
            * if(sum(registrations) > 1 or bool_or(is_vouched), 100, 1) as weight
    from aged where name is not null group by company, code
),
best as (
    select company, code, name from weighed
    qualify row_number() over (partition by company order by weight desc, strlen(name) desc, name desc) = 1
),
typed as (
    select placed.company, code, registrations.company as spelling, count(*) as uses
    from placed join registrations using (registration_key) where code is not null group by all
    union all
    select signatures.company, code, value, 0 from pinned_employers join signatures using (signature) where code < 0
),
spelt as (
    select company, commonest_first(spelling, uses) as spellings, any_value(best.name) as name_key,
        commonest_first(spelling, (typed.code = best.code)::bigint * (1 + uses) * typing(spelling))[1] as name
    from typed join best using (company) group by company
),
domains as (
    select company, commonest_first(domain, people) as domains
    from (select company, domain, sum(people) as people from signatures where domain is not null group by all)
    group by company
)
select spelt.*, coalesce(domains, []) as domains from spelt left join domains using (company)
"""


def describe_companies(db: DuckDBPyConnection) -> None:
    """Make `described`, with a row for each company, and `placed`, with each registration's."""
    db.execute(_PLACED)
    db.execute(_DESCRIBED)
