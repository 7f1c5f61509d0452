{{ config(materialized='in_slices') }}
{#- docs/people.md gives these rules in words. Rows are chosen on numbers alone, and their text is fetched after. -#}
{%- set usable = {
    'email': 'has_own_email', 'phone': 'has_own_phone', 'company': 'is_one_off is not null',
    'job_title': 'title_key is not null', 'city': 'city_key is not null', 'postcode': 'postcode_key is not null',
    'country': 'country_key is not null'} -%}
{#- What shows that the person has moved on since they gave a value. -#}
{%- set outdated = {
    'job_title': 'is_former_job',
    'city': 'city_country != country_key',
    'postcode': 'postcode_country != country_key or postcode_city != city_key'} -%}
{#- Each column that is fetched: what it reads, and from which field's row. -#}
{%- set fetched = {
    'first_name': ('first_name', 'name'), 'last_name': ('last_name', 'name'),
    'country_key': ('country_key', 'country'), 'city_key': ('city_key', 'city'), 'city_country': ('country_key', 'city'),
    'postcode_country': ('country_key', 'postcode'), 'postcode_city': ('city_key', 'postcode')} -%}
{%- for field in usable %}{% do fetched.update({field: (field, field)}) %}{% endfor -%}
{%- set registrations = ref('registrations') -%}

with members as materialized (
    select registration_key, person_id, stint_key, has_own_email, has_own_phone
    from {{ source('identity', 'registration_people') }} where {{ in_slice('person_id') }}
),

-- "Retired" is no employer to match on, but unlike "n/a" it is news about the person.
fillers as (
    select typed from {{ folded_values('(from ' ~ registrations ~ ' where company_key is null)', 'company') }}
    where typed is not null and {{ unless_filler('folded') }} is null
),

repeated_companies as (select hash(coalesce(company_key, company)) from {{ registrations }} group by all having count(*) > 1),

repeated_emails as (select hash(email) from {{ registrations }} group by all having count(*) > 1),

history as not materialized ({{ histories(registrations, 'members') }}),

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
    from (
        select *, if(company is null or company in (from fillers), null,
            hash(coalesce(company_key, company)) not in (from repeated_companies)) as is_one_off
        from history)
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

chosen as materialized (
    select latest.* exclude (has_several_names, usual_email_from, usual_company_from, usual_stint, current_stint, title_stint)
        replace (
            coalesce(names.name_from, latest.name_from) as name_from,
            if(person_id in (from mistyped_emails), usual_email_from, email_from) as email_from,
            if(usual_stint = current_stint, usual_company_from, company_from) as company_from),
        title_stint != current_stint as is_former_job
    from latest left join names using (person_id)
),

texts as (
    select person_id,
        {%- for column, (source, field) in fetched.items() %}
        any_value(if(registration_key = {{ field }}_from, {{ source }}, null)) as {{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
    from history join chosen using (person_id)
    where registration_key in (name_from{% for field in usable %}, {{ field }}_from{% endfor %})
    group by person_id
),

consents as (
    select person_id, list_sort(list(distinct "show" || '/' || edition)) as consented_editions
    from {{ ref('standing_consents') }} where {{ in_slice('person_id') }} group by person_id
)

select
    person_id, first_name, last_name,
    {%- for field in usable %}
    if({{ outdated.get(field, 'false') }}, null, {{ field }}) as {{ field }},
    {%- endfor %}
    consented_editions, has_marketing_consent, registration_count, first_year, last_year, name_from
    {%- for field in usable %},
    if({{ outdated.get(field, 'false') }}, null, {{ field }}_from) as {{ field }}_from
    {%- endfor %}
from chosen
left join consents using (person_id)
left join {{ ref('marketing_consents') }} using (person_id)
join texts using (person_id)
