with terms as (
    select {{ term_pattern('word', 'folded') }} as pattern, meaning,
        -- Of several words the first in this list wins: an "Exhibitor's Guest" is no exhibitor.
        list_position(
            ['non-buyer', 'buyer', 'guest', 'exhibitor', 'press', 'speaker', 'student', 'organiser', 'visitor'], meaning) as turn
    from (select *, {{ fold('word') }} as folded from {{ ref('words') }} where kind = 'ticket')
)

select typed as attendee_type, nullif(arg_min(meaning, turn), 'guest') as ticket_role
from {{ folded_values(ref('registrations'), 'attendee_type') }}
left join terms on contains(' ' || folded || ' ', pattern)
where typed is not null
group by typed
