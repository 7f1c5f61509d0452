with audiences as (
    select distinct "show", person_id
    from {{ source('identity', 'registration_people') }}
    anti join (select registration_key from {{ ref('registrations') }} where is_cancelled or is_contact) using (registration_key)
),

sizes as (select "show", count(*) as people from audiences group by all),

shared as (
    select one."show", other."show" as other_show, count(*) as shared_people
    from audiences one
    join audiences other on one.person_id = other.person_id and one."show" != other."show"
    group by all
)

select
    one."show",
    other."show" as other_show,
    one.people,
    coalesce(shared_people, 0) as shared_people,
    coalesce(shared_people, 0) / one.people as overlap_rate
from sizes one
join sizes other on one."show" != other."show"
left join shared on shared."show" = one."show" and shared.other_show = other."show"
order by 1, 2
