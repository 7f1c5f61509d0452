-- Rows would make a loyal visitor's own name look common, and people are not known yet.
-- A distinct name and employer, or postcode where there is no employer, stands in for a person.
with stand_ins as (
    select distinct given_key, surname_key, coalesce(company_key, postcode_key)
    from {{ ref('registrations') }}
    where surname_key is not null
)

select surname_key, count(*) as people, count(*) / sum(count(*)) over () as frequency
from stand_ins
group by surname_key
