{# Each distinct `attendee_type` of these rows, with the `ticket_role` that it names. #}
{% macro ticket_roles(rows) -%}
with terms as (
    select {{ term_pattern('word', 'folded') }} as pattern, meaning,
        -- Of several words the first in this list wins: an "Exhibitor's Guest" is no exhibitor.
        list_position(
            ['non-buyer', 'buyer', 'guest', 'exhibitor', 'press', 'speaker', 'student', 'organiser', 'visitor'], meaning) as turn
    from (select *, {{ fold('word') }} as folded from {{ ref('words') }} where kind = 'ticket')
),

settings as (
    select {{ fold('typed') }} as folded, role as given from {{ source('run', 'own_words') }} where setting = 'attendee_types'
)

select typed as attendee_type, coalesce(min(given), nullif(arg_min(meaning, turn), 'guest')) as ticket_role
from {{ folded_values(rows, 'attendee_type') }}
left join settings using (folded)
left join terms on contains(' ' || folded || ' ', pattern)
where typed is not null
group by typed
{%- endmacro %}
