-- Rows would make a loyal visitor's own name look common, and people are not known yet. A distinct name and workplace
-- stands in for a person. Only their first letters count, so that most typos and short forms make nobody new.
with names as (
    select surname_key, count(distinct coalesce(company_key[:4], postcode_key)) as workplaces
    from {{ ref('registrations') }}
    where surname_key is not null
    group by surname_key, given_key[:2]
)

select surname_key, sum(greatest(workplaces, 1))::bigint as people, people / sum(people) over () as frequency
from names
group by surname_key
