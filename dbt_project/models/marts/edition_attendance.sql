-- An edition that the retention period has closed keeps the counts in its `final_totals`. Differences and rates are
-- worked out last.
with counts as (
    select
        "show", edition,
        sum(registrations) as registrations,
        count(*) as people,
        count(*) filter (is_checked_in) as checked_in_people,
        count(*) filter (has_registered_before) as returning_people,
        count(*) filter (has_registered_previous) as retained_people,
        count(*) filter (standing = 'visitor') as visitors,
        count(*) filter (standing = 'visitor' and has_visited_before) as returning_visitors,
        count(*) filter (standing = 'visitor' and has_visited_previous) as retained_visitors,
        count(*) filter (standing = 'visitor' and country_key != host_country) as international_visitors,
        count(*) filter (standing = 'no-show') as no_shows,
        count(*) filter (standing = 'not known') as unrecorded_people,
        count(*) filter (standing in {{ working_roles() }}) as working_people,
        sum(admissions) as admissions,
        sum(visits) as visits
    from {{ ref('attendances') }}
    join {{ source('intake', 'editions') }} using ("show", edition)
    group by "show", edition
),

exports as (
    select "show", edition, count(*) filter (is_cancelled) as cancelled_registrations, count(is_checked_in) > 0 as records_check_ins
    from {{ ref('registrations') }}
    group by "show", edition
),

totals as (
    select "show", edition, coalesce((final_totals ->> 'visits')::bigint, visits)::bigint as visits,
        (final_totals ->> 'checked_in_people') is not null or records_check_ins as records_check_ins,
        {%- for count in [
            'registrations', 'people', 'checked_in_people', 'returning_people', 'retained_people', 'visitors',
            'returning_visitors', 'retained_visitors', 'international_visitors', 'no_shows', 'unrecorded_people',
            'working_people', 'admissions', 'cancelled_registrations'] %}
        coalesce((final_totals ->> '{{ count }}')::bigint, {{ count }}, 0)::bigint as {{ count }},
        {%- endfor %}
    from {{ source('intake', 'editions') }}
    left join counts using ("show", edition)
    left join exports using ("show", edition)
),

seats as (
    select "show", edition, count(*) as seats, sum(days_attended)::bigint as seat_visits
    from {{ source('intake', 'rejected_rows') }}
    join {{ source('intake', 'editions') }} using ("show", edition)
    left join ({{ ticket_roles(source('intake', 'rejected_rows')) }}) using (attendee_type)
    where final_totals is null and is_seat and {{ is_admitted() }} and (ticket_role in {{ working_roles() }}) is not true
    group by "show", edition
)

select
    editions.show, editions.edition, edition_year, this.registrations, this.cancelled_registrations, this.people,
    if(this.records_check_ins, this.checked_in_people, null) as checked_in_people,
    if(is_order_known, this.people - this.returning_people, null) as new_people,
    if(is_order_known, this.returning_people, null) as returning_people,
    previous_edition,
    if(previous_edition is null, null, this.retained_people) as retained_people,
    this.retained_people / nullif(previous.people, 0) as retention_rate,
    position,
    is_order_known,
    if(has_check_ins, 'came', 'registered') as basis,
    this.visitors,
    if(is_order_known, this.visitors - this.returning_visitors, null) as new_visitors,
    if(is_order_known, this.returning_visitors, null) as returning_visitors,
    if(previous_edition is null, null, this.retained_visitors) as retained_visitors,
    previous.visitors - this.retained_visitors as lapsed_visitors,
    this.retained_visitors / nullif(previous.visitors, 0) as visitor_retention_rate,
    if(host_country is null, null, this.international_visitors) as international_visitors,
    if(has_check_ins, this.no_shows, null) as no_shows,
    this.unrecorded_people,
    this.working_people,
    this.admissions + coalesce(seats, 0) as admissions,
    this.admissions + coalesce(seats, 0) - this.visitors as unnamed_admissions,
    this.visits + coalesce(seat_visits, 0) as visits
from {{ source('intake', 'editions') }} as editions
join totals as this using ("show", edition)
left join seats using ("show", edition)
left join totals as previous on previous.show = editions.show and previous.edition = previous_edition
order by editions.show, position
