with terms as (
    select {{ term_pattern('word', 'folded') }} as pattern, meaning,
        -- Of several words the first in this list wins: an "Exhibitor's Guest" is no exhibitor.
        list_position(
            ['non-buyer', 'buyer', 'guest', 'exhibitor', 'press', 'speaker', 'student', 'organiser', 'visitor'], meaning) as turn
    from (select *, {{ fold('word') }} as folded from {{ ref('words') }} where kind = 'ticket')
),

settings as (
    select {{ fold('entry.key') }} as folded, entry.value as given
    from (
        select unnest(map_entries(from_json(settings, '{"attendee_types": "map(varchar, varchar)"}').attendee_types)) as entry
        from {{ source('run', 'run_info') }})
),

tickets as (
    select attendee_type from {{ ref('registrations') }}
    union all
    select attendee_type from {{ source('intake', 'rejected_rows') }}
)

select typed as attendee_type, coalesce(min(given), nullif(arg_min(meaning, turn), 'guest')) as ticket_role
from {{ folded_values('tickets', 'attendee_type') }}
left join settings using (folded)
left join terms on contains(' ' || folded || ' ', pattern)
where typed is not null
group by typed
