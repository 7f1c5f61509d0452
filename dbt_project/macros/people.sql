{# Parts of the model `people`, which take the names of its CTEs. As ephemeral models they would have to be mocked
   in its unit tests, which would then not cover them. #}

{# For each of these people, the registration that gives their name: `person_id` and `name_from`.
   Both parts of a name come from one row, so a swap cannot mix them. #}
{% macro best_names(history, person_ids) -%}
with spellings as (
    select person_id, given_key, surname_key, count(edition_year) as uses, max(recency) as last_used,
        arg_max(registration_key, (typing << 61) + recency) as name_from,
        3 * (surname_key is not null)::integer + least(length(coalesce(given_key, '')), 2) as fullness
    from {{ history }}
    where person_id in ({{ person_ids }})
    group by person_id, given_key, surname_key
),

newest_surnames as (
    select person_id, arg_max(surname_key, (fullness, last_used)) as newest from spellings group by person_id
),

given_names as (select given_key, count(*) as given_uses from {{ ref('registrations') }} group by all)

select person_id, arg_max(name_from, (
    fullness,
    -- A new surname is a change of name. A misspelt, shortened or swapped one is not.
    case when surname_key = newest then true
        else (given_key = newest or contains(surname_key, newest) or levenshtein(surname_key, newest) <= 2) is true end,
    uses,
    coalesce(given_uses, 1) * coalesce(surnames.people, 1),
    last_used)) as name_from
from spellings
join newest_surnames using (person_id)
left join given_names using (given_key)
left join {{ ref('surname_frequencies') }} as surnames using (surname_key)
group by person_id
{%- endmacro %}


{# A number on a row with no country is read as one of the person's country: `person_id` and `placed_phone`. #}
{% macro placed_phones(chosen) -%}
with unplaced_phones as (
    select person_id, dialled.phone, placed.country_key
    from (from {{ chosen }} where phone_from != country_from)
    join {{ ref('registrations') }} as dialled on dialled.registration_key = phone_from
    join {{ ref('registrations') }} as placed on placed.registration_key = country_from
    where dialled.country_key is null and dialled.e164_phone is null
)

select person_id, e164_phone as placed_phone
from ({{ with_phone_keys('unplaced_phones') }})
{%- endmacro %}


{# Each person's latest value of each [carry] column, as one JSON object: `person_id` and `carried`. #}
{% macro latest_carried(history) -%}
select person_id, to_json(map_from_entries(list((name, value) order by name)))::varchar as carried
from (
    select person_id, entry.key as name, arg_max(entry.value, recency) as value
    from (
        select person_id, recency, unnest(map_entries(from_json(carried, '"map(varchar, varchar)"'))) as entry
        from {{ history }} where carried is not null)
    where entry.value is not null
    group by all)
group by person_id
{%- endmacro %}
