-- A distinct name at an employer stands in for a person, or for a crowd of namesakes, as in surname_frequencies.
with employed as not materialized (
    select company_key, company, hash(company_key, given_key, surname_key) as name, email, phone_key
    from {{ ref('registrations') }}
    where company_key is not null and coalesce(given_key, surname_key) is not null
),

names as (select company_key, name, min(company) as company, count(*) as registrations from employed group by all),

crowds as (
    select name, greatest(count(distinct email), count(distinct phone_key)) as contacts
    from employed
    where name in (select name from names where registrations > 6)
    group by name
    having contacts > 6
),

spellings as (
    select company_key, company, sum(coalesce(contacts, 1)) as people from names left join crowds using (name) group by all
)

select
    company_key,
    arg_max(company, (people, company)) as company,
    sum(people)::bigint as people,
    sum(people) / sum(sum(people)) over () as frequency
from spellings
group by company_key
