"""The signatures, each at first with the employer that the linker gave it, unless its domain misled the linker."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.linkage.profile.employers import registered_domain

# SQL for the signature of a row of `registration_codes`. A missing code is -1, so 0 is a row with neither.
SIGNATURE = "((company + 1)::bigint << 32) + domain + 1"
# The `code` of each domain that is no webmail, and the `domain` that was meant by it.
WORK_DOMAINS = """
select typed.code, meant.value as domain
from employers typed join employers meant on meant.code = coalesce(typed.meant_code, typed.code)
where typed.field = 'domain' and meant.field = 'domain' and typed.employer is not null
"""

_MACROS = r"""
create temp macro squashed(name) as replace(name, ' ', '');
create temp macro first_word(name) as split_part(name, ' ', 1);
-- The part of a registered domain that its owner chose: `acmefoods` of `acme-foods.co.uk`, and of `acmefoods-de.com`.
create temp macro label_of(domain) as replace(regexp_extract(domain, '^([^.]+?)(-[a-z]{2})?\.', 1), '-', '');
create temp macro is_named_in(name, label) as coalesce(
    starts_with(squashed(name), label) or (length(first_word(name)) > 2 and starts_with(label, first_word(name))),
    false)
"""

# All the registrations of an edition get one day, so that neither of two companies seems to have come before the other.
_JOBS = f"""
create temp table jobs as
with editions as (select edition, avg(day)::integer as held_on from registration_codes where day >= 0 group by all)
select cluster_key as person, {SIGNATURE} as signature, any_value(employer) as employer, max(postcode) as postcode,
    min(held_on) as first_day, max(held_on) as last_day, count(*) as registrations
from registration_codes join clusters using (registration_key) left join editions using (edition)
where employer >= 0
group by all
"""

# `plain` is a name without "Group" and its like, and `core` is without its country too.
_NAMES = """
create temp table names as
with country_names as (
    select fold(word) as word
    from (
        select word from words where kind = 'country'
        union all
        -- A country's codes are left out, as IT, CAN and ARM are words too.
        select word from (select unnest(string_split(names, '|')) as word from countries)
        where strlen(word) > 3 or word in ('US', 'USA')
    )
),
plain as (
    select code, value as name, regexp_replace(value, $group_words, '', 'g') as plain
    from employers where field = 'company'
),
without_country as (
    select code, min(left(plain, -length(word) - 1)) as core
    from plain
    join country_names on split_part(plain, ' ', -1) = split_part(word, ' ', -1) and ends_with(plain, ' ' || word)
    group by code
    having not regexp_matches(core, ' (of|for|in|the|de|du|del|la|di|fur|van)$')  -- the Bank of China is no "Bank of"
)
select code, name, plain, regexp_replace(coalesce(core, plain), $group_words, '', 'g') as core
from plain left join without_country using (code)
"""

_SIGNATURES = f"""
create temp table signatures as
with counted as (
    select signature, any_value(employer) as company, count(*) as people, sum(registrations)::bigint as registrations,
        max(last_day) as last_day
    from jobs group by signature
),
work_domains as (
    select code, domain, label_of(coalesce(registered, domain)) as label
    from ({WORK_DOMAINS}) left join long_domains using (domain)
)
select counted.*, names.*, domain, label, left(squashed(plain), 3) as stem, is_named_in(plain, label) as is_vouched
from counted
left join names on names.code = (signature >> 32) - 1
left join work_domains on work_domains.code = (signature & 4294967295) - 1
"""

# One word in common does not make Delta at deltataps.example the Delta of delta.example. A second domain that is named
# after its people's company stays only if it shares a longer name, or a person, with the first.
_NAMESAKES = """
update signatures set company = moved.company
from (
    with several as (select company from signatures group by company having min(label) != max(label)),
    own as materialized (from signatures semi join several using (company)),
    mains as (
        select company, arg_max(label, (people, label)) as label
        from (select company, label, sum(people) as people from own where label is not null group by all) group by all
    ),
    clues as (
        select company, label, name as clue from own where contains(core, ' ')
        union select company, label, person::varchar from own join jobs using (signature)
    ),
    main_clues as (from clues semi join mains using (company, label)),
    tied as (select company, label from clues semi join main_clues using (company, clue)),
    leaving as (
        select sides.company as former, label,
            (select max(company) from signatures) + row_number() over (order by sides.company, label) as company
        from (select distinct company, label from own where is_vouched) as sides
        anti join mains using (company, label) anti join tied using (company, label)
    ),
    -- A name given without a domain follows, if it is never given with any other.
    homes as (
        select company, code, min(label) as home from own group by company, code having home = max(label)
    )
    select signature, leaving.company
    from own left join homes using (company, code)
    join leaving on former = own.company and leaving.label = coalesce(own.label, home)
) as moved
where signatures.signature = moved.signature
"""

# A name is a stranger at a domain if it begins unlike both the domain and what most people there type. It goes home if
# it has a domain of its own, as when somebody has moved and kept the old address. Failing that it stays where the
# domain is clearly one company's, as initials do, and leaves where it is not, as an agency's clients do.
_STRANGERS = """
update signatures set company = moved.company, domain = null, label = null
from (
    with mixed as (select company from signatures group by company having min(stem) != max(stem)),
    staff as (select company, stem, person, is_vouched from signatures semi join mixed using (company)
        join jobs using (signature) where stem is not null),
    totals as (select company, count(distinct person) as everyone from staff group by company),
    stems as (
        select company, stem, bool_or(is_vouched) as is_vouched, count(distinct person) / any_value(everyone) as share
        from staff join totals using (company) group by company, stem
    ),
    owned as (select company from stems where share > 0.5 or (share = 0.5 and is_vouched)),
    homes as (
        select code, min(company) as home from signatures where is_vouched group by code having home = max(company)
    ),
    strange as (
        from stems where not is_vouched and (share <= 0.5 or company in (select company from stems where is_vouched))
    )
    select signature, coalesce(home, (select max(company) + 1 from signatures) + code) as company
    from signatures
    semi join strange using (company, stem)
    left join homes using (code)
    where home is not null or signatures.company not in (from owned)
) as moved
where signatures.signature = moved.signature
"""


def find_signatures(db: DuckDBPyConnection) -> None:
    """Make `signatures`, and `jobs`: one row for each person and each signature that they gave.

    `db` needs a macro `fold`, which spells text as company names were normalised.
    """
    long = db.sql("select value from employers where field = 'domain' and value like '%.%.%'").to_arrow_table()["value"]
    registered = pa.array(map(registered_domain, long.to_pylist()), pa.string())
    db.register("long_domains", pa.table({"domain": long, "registered": registered}))
    [(words,)] = db.execute("select string_agg(lower(word), '|') from words where kind = 'group word'").fetchall()
    db.execute(_NAMES, {"group_words": f"^(groupe|grupp?[oa]) |( ({words}))+$"})
    for statement in (_MACROS, _JOBS, _SIGNATURES, _NAMESAKES, _STRANGERS):
        db.execute(statement)
