with tickets as (
    select
        "show", position, person_id, is_checked_in, country_key, days_attended,
        {{ is_admitted() }} as is_admitted,
        if(ticket_role in {{ working_roles() }}, ticket_role, null) as working_role,
        -- "Guest 2" is a seat, whatever address it was booked from. A row with no name at all may be known by its own.
        given_key is not null or surname_key is not null
            or (first_name is null and last_name is null and (has_own_email or has_own_phone)) as is_someone
    from {{ ref('registrations') }}
    join (
        select registration_key, person_id, has_own_email, has_own_phone from {{ source('identity', 'registration_people') }}
    ) using (registration_key)
    join {{ source('intake', 'editions') }} using ("show", edition)
    left join {{ ref('attendee_types') }} using (attendee_type)
    where not is_cancelled
),

holders as (
    select
        "show", position, person_id,
        case
            when min(working_role) is not null then min(working_role)
            when not bool_or(is_someone) then 'no name'
            when bool_or(is_admitted) then 'visitor'
            when count(is_checked_in) = count(*) then 'no-show'
            else 'not known'
        end as standing,
        bool_or(is_checked_in) as is_checked_in,
        count(*)::integer as registrations,
        if(min(working_role) is null, count_if(is_admitted), 0)::integer as admissions,
        if(min(working_role) is null, sum(days_attended), null)::integer as visits,
        min(country_key) as country_key
    from tickets
    group by "show", position, person_id
),

-- Closed editions whose rows have gone still make their visitors returners. They have no `registrations`.
remembered as (
    select "show", position, coalesce(person_id, id_then) as person_id, standing,
        null as is_checked_in, null as registrations, null as admissions, null as visits, null as country_key
    from {{ source('intake', 'past_attendances') }}
    join {{ source('intake', 'editions') }} using ("show", edition)
    left join {{ source('identity', 'person_redirects') }} on old_person_id = id_then
),

histories as (
    select *,
        max(position) over earlier as last_registered,
        max(if(standing = 'visitor', position, null)) over earlier as last_visited,
        min(if(standing = 'visitor', position, null)) over earlier as first_visited
    from (select * from holders union all select * from remembered)
    window earlier as (partition by "show", person_id order by position rows between unbounded preceding and 1 preceding)
)

select
    histories.show, this.edition, person_id, standing, is_checked_in, registrations, admissions, visits, country_key,
    if(this.is_order_known, last_visited is not null, null) as has_visited_before,
    if(this.previous_edition is null, null, last_visited is not distinct from this.position - 1) as has_visited_previous,
    if(this.is_order_known and first.is_order_known, first.edition, null) as first_edition,
    if(this.is_order_known, last_registered is not null, null) as has_registered_before,
    if(this.previous_edition is null, null, last_registered is not distinct from this.position - 1) as has_registered_previous
from histories
join {{ source('intake', 'editions') }} as this using ("show", position)
left join {{ source('intake', 'editions') }} as first
    on first.show = histories.show
    and first.position = coalesce(first_visited, if(standing = 'visitor', histories.position, null))
where registrations is not null
