{# Each registration with its person, and a number that grows with time.
   The key in that number's low bits breaks ties, so the order of rows never matters. #}
{% macro histories(registrations, registration_people) -%}
select r.*, person_id, stint_key, has_own_email, has_own_phone,
    (((coalesce(edition_year, 0)::bigint << 40) + greatest(epoch_ms(registered_at) // 1000, 0))::hugeint << 63)
        | registration_key as recency
from {{ registrations }} r join {{ registration_people }} using (registration_key)
{%- endmacro %}

{# Orders rows by a small number first, and by time among equals. #}
{% macro before_recency(number) -%}
(({{ number }})::hugeint << 120) | recency
{%- endmacro %}

{# For each person, the registration that best gives their name. Both parts come from one, so a swap cannot mix them. #}
{% macro best_names(history, surname_frequencies) -%}
with spellings as materialized (
    select person_id, given_key, surname_key, count(*) as uses, max(recency) as recency,
        3 * (surname_key is not null)::integer + least(length(coalesce(given_key, '')), 2) as fullness,
        -- Ann Müller before ANN MÜLLER, and before Ann Muller.
        arg_max(registration_key, {{ before_recency('
            2 * (typed != lower(typed) and typed != upper(typed))::integer + (strlen(typed) > length(typed))::integer') }}
        ) as name_from
    from (select *, concat(first_name, last_name) as typed from {{ history }})
    group by person_id, given_key, surname_key
),

newest as materialized (
    select person_id, count(*) = 1 as is_undisputed, any_value(name_from) as name_from,
        arg_max(surname_key, {{ before_recency('fullness') }}) as surname_key
    from spellings group by person_id
)

select person_id, name_from from newest where is_undisputed
union all
select s.person_id, arg_max(s.name_from, (
    s.fullness,
    -- A new surname is a change of name. A misspelt, shortened or swapped one is not.
    (s.surname_key = n.surname_key or s.given_key = n.surname_key or contains(s.surname_key, n.surname_key)
        or levenshtein(s.surname_key, n.surname_key) <= 2) is true,
    s.uses,
    coalesce(g.people, 1) * coalesce(f.people, 1),
    s.recency))
from spellings s
join newest n on n.person_id = s.person_id and not n.is_undisputed
left join (select given_key, count(*) as people from spellings group by all) g on g.given_key = s.given_key
left join {{ surname_frequencies }} f on f.surname_key = s.surname_key
group by s.person_id
{%- endmacro %}
