-- Rows would make a loyal visitor's own name look common, and people are not known yet. A distinct name and workplace
-- stands in for a person. Only their first letters count, so that most typos and short forms make nobody new.
with named as not materialized (
    select surname_key, coalesce(given_key[:2], '') as given_start, company_key, postcode_key, email, phone_key
    from {{ ref('registrations') }}
    where surname_key is not null
),

names as (
    select surname_key, given_start, count(*) as registrations,
        greatest(count(distinct coalesce(company_key[:4], postcode_key)), 1) as workplaces
    from named
    group by all
),

-- One person has a few emails or phones at a workplace. A name with more than six is a crowd of namesakes.
crowds as (
    select surname_key, given_start, greatest(count(distinct email), count(distinct phone_key)) as contacts
    from named
    join names using (surname_key, given_start)
    where registrations > 6 * workplaces
    group by surname_key, given_start, workplaces
    having contacts > 6 * workplaces
)

select surname_key, sum(coalesce(contacts, workplaces))::bigint as people, people / sum(people) over () as frequency
from names
left join crowds using (surname_key, given_start)
group by surname_key
