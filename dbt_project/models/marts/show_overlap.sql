with audiences as (
    select "show", person_id, bool_or(standing = 'visitor') as is_visitor from {{ ref('attendances') }} group by all
),

sizes as (select "show", count(*) as people, count(*) filter (is_visitor) as visitors from audiences group by all),

shared as (
    select one."show", other."show" as other_show, count(*) as shared_people,
        count(*) filter (one.is_visitor and other.is_visitor) as shared_visitors
    from audiences one
    join audiences other on one.person_id = other.person_id and one."show" != other."show"
    group by all
)

select
    one."show",
    other."show" as other_show,
    one.people,
    coalesce(shared_people, 0) as shared_people,
    coalesce(shared_people, 0) / one.people as overlap_rate,
    one.visitors,
    coalesce(shared_visitors, 0) as shared_visitors
from sizes one
join sizes other on one."show" != other."show"
left join shared on shared."show" = one."show" and shared.other_show = other."show"
order by 1, 2
