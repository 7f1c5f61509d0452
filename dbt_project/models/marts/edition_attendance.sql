-- Names alone would put 2024-autumn before 2024-spring, so the dates of registering decide within a year.
with editions as (
    select
        "show", edition, edition_year,
        row_number() over in_order as position,
        lag(edition) over in_order as previous_edition,
        count(*) filter (not is_cancelled) as registrations,
        count(*) filter (is_cancelled) as cancelled_registrations,
        count(is_checked_in) > 0 as has_check_ins
    from {{ ref('registrations') }}
    where not is_contact
    group by "show", edition, edition_year
    window in_order as (partition by "show" order by edition_year, avg(epoch(registered_at)), edition)
),

visits as (
    select "show", position, person_id, bool_or(is_checked_in) as is_checked_in
    from {{ ref('registrations') }}
    join (select registration_key, person_id from {{ source('identity', 'registration_people') }}) using (registration_key)
    join editions using ("show", edition)
    where not is_cancelled
    group by all
),

counts as (
    select
        "show", position,
        count(*) as people,
        count(*) filter (is_checked_in) as checked_in_people,
        count(*) filter (position > first_position) as returning_people,
        count(*) filter (came_last_time) as retained_people
    from visits
    join (select "show", person_id, min(position) as first_position from visits group by all) using ("show", person_id)
    left join (select "show", person_id, position + 1 as position, true as came_last_time from visits)
        using ("show", person_id, position)
    group by all
)

select
    "show", edition, edition_year, registrations, cancelled_registrations,
    coalesce(people, 0) as people,
    if(has_check_ins, coalesce(checked_in_people, 0), null) as checked_in_people,
    coalesce(people - returning_people, 0) as new_people,
    coalesce(returning_people, 0) as returning_people,
    previous_edition,
    if(previous_edition is null, null, coalesce(retained_people, 0)) as retained_people,
    coalesce(retained_people, 0) / lag(counts.people) over (partition by "show" order by position) as retention_rate
from editions
left join counts using ("show", position)
order by "show", position
