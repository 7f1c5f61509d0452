-- docs/people.md gives these rules in words. Rows are chosen on numbers alone, and their text is fetched after.
{%- set fetched = {
    'email': ['email'],
    'phone': ['phone', 'e164_phone'],
    'company': ['company', 'company_key'],
    'job_title': ['job_title', 'seniority', 'has_buying_authority'],
    'city': ['city', 'city_key', 'country_key'],
    'postcode': ['postcode', 'city_key', 'country_key'],
    'country': ['country', 'country_key'],
} %}

-- `recency` grows with time, and the key in its low bits breaks ties, so the order of rows never matters.
-- Its two top bits are spare: `(n << 61) + recency` orders rows by a number from 0 to 3, and by time among equals.
-- Rows without a time take their edition's, where it shares its year with another edition of the show.
with seasons as (
    select "show", edition, coalesce(epoch(held_from)::bigint, 0) + position as edition_time
    from {{ source('intake', 'editions') }}
    qualify count(*) over (partition by "show", edition_year) > 1
),

history as not materialized (
    select registrations.*, person_id, stint_key, has_own_email, has_own_phone,
        (least(greatest(coalesce(edition_year, year(registered_at)) - 1970, 0), 127)::bigint << 54)
            + (least(greatest(coalesce(epoch_ms(registered_at) // 1000, edition_time), 0), 4294967295) << 22)
            + (registration_key & 4194303) as recency,
        -- Ann Müller is better typed than ANN MÜLLER, and than Ann Muller.
        concat(first_name, last_name) as name,
        2 * (name not in (lower(name), upper(name)))::bigint + (strlen(name) > length(name))::bigint as typing
    from {{ ref('registrations') }} as registrations
    left join seasons using ("show", edition)
    join {{ source('identity', 'registration_people') }} using (registration_key)
),

unkeyed_companies as (select company from {{ ref('registrations') }} where company_key is null),

-- "Retired" is no employer to match on, but unlike "n/a" it is news about the person.
fillers as (
    select typed
    from {{ folded_values('unkeyed_companies', 'company') }}
    where typed is not null and ({{ unless_filler('folded') }} is null or {{ is_junk('folded') }})
),

-- A contact is often a copy of a registration, so only rows of an edition count as uses of a spelling.
repeated_companies as (
    select hash(coalesce(company_key, company)) from {{ ref('registrations') }} group by all having count(edition_year) > 1
),

repeated_emails as (select hash(email) from {{ ref('registrations') }} group by all having count(edition_year) > 1),

jobs as (
    select *, has_company and hash(coalesce(company_key, company)) in (from repeated_companies) as has_usual_company
    from (select *, company_key is not null or (company is not null and company not in (from fillers)) as has_company from history)
),

latest as (
    select person_id,
        arg_max(registration_key, (typing << 61) + recency) as name_from,
        arg_max(if(has_own_email, registration_key, null), recency) as email_from,
        arg_max(if(has_own_phone, registration_key, null), recency) as phone_from,
        arg_max(if(has_company, registration_key, null), recency) as company_from,
        arg_max(if(title_key is not null, registration_key, null), recency) as job_title_from,
        arg_max(if(city_key is not null, registration_key, null), recency) as city_from,
        arg_max(if(postcode_key is not null, registration_key, null), recency) as postcode_from,
        arg_max(if(country_key is not null, registration_key, null), recency) as country_from,
        arg_max(if(has_own_email and hash(email) in (from repeated_emails), registration_key, null), recency) as usual_email_from,
        arg_max(if(has_usual_company, registration_key, null), recency) as usual_company_from,
        arg_max(if(has_usual_company, stint_key, null), recency) as usual_stint,
        arg_max(if(has_company, stint_key, null), recency) as current_stint,
        arg_max_null(if(has_company, stint_key, null), if(title_key is not null, recency, null)) as title_stint,
        min(hash(given_key, surname_key)) != max(hash(given_key, surname_key)) as has_several_names,
        count(edition_year)::integer as registration_count, min(edition_year) as first_year, max(edition_year) as last_year
    from jobs
    group by person_id
),

best_names as ({{ best_names('history', 'select person_id from latest where has_several_names') }}),

mistyped_emails as (
    select person_id
    from (from latest where email_from != usual_email_from)
    join {{ ref('registrations') }} as one_off on one_off.registration_key = email_from
    join {{ ref('registrations') }} as usual on usual.registration_key = usual_email_from
    where case when abs(strlen(one_off.email) - strlen(usual.email)) <= 1
        then damerau_levenshtein(one_off.email, usual.email) = 1 end
),

chosen as (
    select person_id, registration_count, first_year, last_year,
        coalesce(best_names.name_from, latest.name_from) as name_from,
        if(person_id in (from mistyped_emails), usual_email_from, email_from) as email_from,
        if(usual_stint = current_stint, usual_company_from, company_from) as company_from,
        if(title_stint != current_stint, null, job_title_from) as job_title_from,
        phone_from, city_from, postcode_from, country_from
    from latest
    left join best_names using (person_id)
),

-- Most values are on the row that gave the name. Only the others are looked up, and so their joins stay small.
texts as (
    select chosen.*, named.first_name, named.last_name,
        {%- for field, columns in fetched.items() %}{% for column in columns %}
        if({{ field }}_from = name_from, named.{{ column }}, {{ field }}_row.{{ column }}) as {{ column if loop.first else column ~ '_of_' ~ field }},
        {%- endfor %}{% endfor %}
    from chosen
    join {{ ref('registrations') }} as named on named.registration_key = name_from
    {%- for field in fetched %}
    left join (
        from {{ ref('registrations') }} where registration_key in (select {{ field }}_from from chosen where {{ field }}_from != name_from)
    ) as {{ field }}_row on {{ field }}_row.registration_key = {{ field }}_from
    {%- endfor %}
),

placed_phones as ({{ placed_phones('chosen') }}),

carried_values as ({{ latest_carried('history') }}),

consents as (
    select person_id, list_sort(list(distinct "show" || '/' || edition)) as consented_editions
    from {{ ref('standing_consents') }}
    group by person_id
)

select
    person_id, first_name, last_name, coalesce(pinned_email, email) as email, phone,
    coalesce(pinned_company, company) as company, coalesce(pinned_job_title, texts.job_title) as job_title,
    if(is_former_city, null, city) as city,
    if(is_former_postcode, null, postcode) as postcode,
    country, consented_editions, has_marketing_consent, registration_count, first_year, last_year,
    name_from, if(pinned_email is null, email_from, null) as email_from, phone_from,
    if(pinned_company is null, company_from, null) as company_from,
    if(pinned_job_title is null, job_title_from, null) as job_title_from,
    if(is_former_city, null, city_from) as city_from,
    if(is_former_postcode, null, postcode_from) as postcode_from,
    country_from,
    case when pinned_company is not null then pinned_company_id
        when company is null or company_key_of_company is not null then company_id end as company_id,
    coalesce(e164_phone_of_phone, placed_phone) as e164_phone,
    countries.name as country_name,
    upper(countries.code) as country_code,
    coalesce(levels.seniority, titles.seniority) as seniority,
    case has_buying_authority_of_job_title when true then 'buyer' when false then 'other' else titles.buying_role end as role,
    carried
from (
    select *, country_key_of_city != country_key_of_country as is_former_city,
        country_key_of_postcode != country_key_of_country or city_key_of_postcode != city_key_of_city as is_former_postcode
    from texts) as texts
left join {{ source('identity', 'pins') }} using (person_id)
left join {{ source('identity', 'registration_companies') }} on registration_key = coalesce(texts.company_from, texts.email_from)
left join {{ ref('countries') }} as countries on countries.code = country_key_of_country
left join {{ ref('job_titles') }} as titles on titles.job_title = coalesce(pinned_job_title, texts.job_title)
left join (select job_title as level, seniority from {{ ref('job_titles') }}) as levels
    on level = seniority_of_job_title and pinned_job_title is null
left join placed_phones using (person_id)
left join carried_values using (person_id)
left join consents using (person_id)
left join {{ ref('marketing_consents') }} using (person_id)
