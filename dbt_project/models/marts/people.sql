{#- docs/people.md gives these rules in words. Rows are chosen on numbers alone, and their text is fetched after. -#}
{%- set usable = {
    'email': 'has_own_email', 'phone': 'has_own_phone', 'company': 'is_one_off is not null',
    'job_title': 'title_key is not null', 'city': 'city_key is not null', 'postcode': 'postcode_key is not null',
    'country': 'country_key is not null'} -%}
{#- What shows that the person has moved on since they gave a value. -#}
{%- set outdated = {
    'job_title': 'is_former_job',
    'city': 'city_row.country_key != country_row.country_key',
    'postcode': 'postcode_row.country_key != country_row.country_key or postcode_row.city_key != city_row.city_key'} -%}
{%- set registrations = ref('registrations') -%}

with companies as (
    select company, sum(uses) over (partition by coalesce(company_key, company)) = 1 as is_one_off
    from (select company, any_value(company_key) as company_key, count(*) as uses from {{ registrations }} group by all)
    -- "Retired" is no employer to match on, but unlike "n/a" it is news about the person.
    where case when company_key is null then {{ unless_filler(fold('company')) }} is not null else true end
),

repeated_emails as (select hash(email) from {{ registrations }} group by all having count(*) > 1),

history as not materialized ({{ histories(registrations, source('identity', 'registration_people')) }}),

latest as materialized (
    select person_id,
        {%- for field, condition in usable.items() %}
        arg_max(if({{ condition }}, registration_key, null), recency) as {{ field }}_from,
        {%- endfor %}
        arg_max(if(has_own_email and hash(email) in (from repeated_emails), registration_key, null), recency) as usual_email_from,
        arg_max(if(not is_one_off, registration_key, null), recency) as usual_company_from,
        arg_max(if(not is_one_off, stint_key, null), recency) as usual_stint,
        arg_max(if(is_one_off is not null, stint_key, null), recency) as current_stint,
        arg_max_null(if(is_one_off is not null, stint_key, null), if(title_key is not null, recency, null)) as title_stint,
        {{ best_typed() }} as name_from,
        min(hash(given_key, surname_key)) != max(hash(given_key, surname_key)) as has_several_names,
        count(*)::integer as registration_count, min(edition_year) as first_year, max(edition_year) as last_year
    from history left join companies using (company)
    group by person_id
),

disputed as (from history where person_id in (select person_id from latest where has_several_names)),

names as ({{ best_names('disputed', registrations, ref('surname_frequencies')) }}),

mistyped_emails as (
    select person_id
    from (from latest where email_from != usual_email_from)
    join {{ registrations }} one_off on one_off.registration_key = email_from
    join {{ registrations }} usual on usual.registration_key = usual_email_from
    where case when abs(strlen(one_off.email) - strlen(usual.email)) <= 1
        then damerau_levenshtein(one_off.email, usual.email) = 1 end
),

chosen as (
    select latest.* exclude (has_several_names, usual_email_from, usual_company_from, usual_stint, current_stint, title_stint)
        replace (
            coalesce(names.name_from, latest.name_from) as name_from,
            if(person_id in (from mistyped_emails), usual_email_from, email_from) as email_from,
            if(usual_stint = current_stint, usual_company_from, company_from) as company_from),
        title_stint != current_stint as is_former_job
    from latest left join names using (person_id)
),

consents as (
    select person_id, list_sort(list(distinct "show" || '/' || edition)) as consented_editions
    from {{ ref('standing_consents') }} group by person_id
)

select
    person_id, name_row.first_name, name_row.last_name,
    {%- for field in usable %}
    if({{ outdated.get(field, 'false') }}, null, {{ field }}_row.{{ field }}) as {{ field }},
    {%- endfor %}
    consented_editions, registration_count, first_year, last_year, name_from
    {%- for field in usable %},
    if({{ outdated.get(field, 'false') }}, null, {{ field }}_from) as {{ field }}_from
    {%- endfor %}
from chosen
left join consents using (person_id)
{%- for field in ['name'] + usable | list %}
left join {{ registrations }} {{ field }}_row on {{ field }}_row.registration_key = {{ field }}_from
{%- endfor %}
