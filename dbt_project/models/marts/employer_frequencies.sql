-- A distinct name at an employer stands in for a person, as in surname_frequencies.
with stand_ins as (
    select company_key, min(company) as company
    from {{ ref('registrations') }}
    where company_key is not null and coalesce(given_key, surname_key) is not null
    group by company_key, given_key, surname_key
),

spellings as (select company_key, company, count(*) as people from stand_ins group by all)

select
    company_key,
    arg_max(company, (people, company)) as company,
    sum(people)::bigint as people,
    sum(people) / sum(sum(people)) over () as frequency
from spellings
group by company_key
