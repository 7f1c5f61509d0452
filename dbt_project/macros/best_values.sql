{# Each registration with its person, and a number that grows with time. Its top two bits are spare.
   The key in that number's low bits breaks ties, so the order of rows never matters. #}
{% macro histories(registrations, registration_people) -%}
select r.*, person_id, stint_key, has_own_email, has_own_phone,
    (least(greatest(edition_year - 1970, 0), 127)::bigint << 54)
        + (least(greatest(epoch_ms(registered_at) // 1000, 0), 4294967295) << 22)
        + (registration_key & 4194303) as recency
from {{ registrations }} r join {{ registration_people }} using (registration_key)
{%- endmacro %}

{# Orders rows by a number from 0 to 3 first, and by time among equals. #}
{% macro before_recency(number) -%}
(({{ number }})::bigint << 61) + recency
{%- endmacro %}

{# Of rows that spell a name alike, the best typed: Ann Müller before ANN MÜLLER, and before Ann Muller. #}
{% macro best_typed() -%}
{%- set typed = 'concat(first_name, last_name)' -%}
arg_max(registration_key, {{ before_recency(
    '2 * (%s not in (lower(%s), upper(%s)))::integer + (strlen(%s) > length(%s))::integer' % ((typed,) * 5)) }})
{%- endmacro %}

{# For people whose rows spell their name in several ways, the registration that best gives it.
   Both parts come from one, so a swap cannot mix them. #}
{% macro best_names(history, registrations, surname_frequencies) -%}
with spellings as materialized (
    select person_id, given_key, surname_key, count(*) as uses, max(recency) as recency, {{ best_typed() }} as name_from,
        3 * (surname_key is not null)::integer + least(length(coalesce(given_key, '')), 2) as fullness
    from {{ history }}
    group by person_id, given_key, surname_key
),

newest as (select person_id, arg_max(surname_key, (fullness, recency)) as surname_key from spellings group by person_id)

select s.person_id, arg_max(s.name_from, (
    s.fullness,
    -- A new surname is a change of name. A misspelt, shortened or swapped one is not.
    case when s.surname_key = n.surname_key then true else (s.given_key = n.surname_key
        or contains(s.surname_key, n.surname_key) or levenshtein(s.surname_key, n.surname_key) <= 2) is true end,
    s.uses,
    coalesce(g.uses, 1) * coalesce(f.people, 1),
    s.recency)) as name_from
from spellings s
join newest n using (person_id)
left join (select given_key, count(*) as uses from {{ registrations }} group by all) g on g.given_key = s.given_key
left join {{ surname_frequencies }} f on f.surname_key = s.surname_key
group by s.person_id
{%- endmacro %}
