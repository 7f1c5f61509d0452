-- docs/people.md gives these rules in words. Rows are chosen on numbers alone, and their text is fetched after.

-- `recency` grows with time, and the key in its low bits breaks ties, so the order of rows never matters.
-- Its two top bits are spare: `(n << 61) + recency` orders rows by a number from 0 to 3, and by time among equals.
with history as not materialized (
    select registrations.*, person_id, stint_key, has_own_email, has_own_phone,
        (least(greatest(coalesce(edition_year, year(registered_at)) - 1970, 0), 127)::bigint << 54)
            + (least(greatest(epoch_ms(registered_at) // 1000, 0), 4294967295) << 22)
            + (registration_key & 4194303) as recency,
        -- Ann Müller is better typed than ANN MÜLLER, and than Ann Muller.
        concat(first_name, last_name) as name,
        2 * (name not in (lower(name), upper(name)))::bigint + (strlen(name) > length(name))::bigint as typing
    from {{ ref('registrations') }} as registrations
    join {{ source('identity', 'registration_people') }} using (registration_key)
),

unkeyed_companies as (select company from {{ ref('registrations') }} where company_key is null),

-- "Retired" is no employer to match on, but unlike "n/a" it is news about the person.
fillers as (
    select typed
    from {{ folded_values('unkeyed_companies', 'company') }}
    where typed is not null and ({{ unless_filler('folded') }} is null or {{ is_junk('folded') }})
),

repeated_companies as (
    select hash(coalesce(company_key, company)) from {{ ref('registrations') }} group by all having count(*) > 1
),

repeated_emails as (select hash(email) from {{ ref('registrations') }} group by all having count(*) > 1),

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

spellings as (
    select person_id, given_key, surname_key, count(*) as uses, max(recency) as last_used,
        arg_max(registration_key, (typing << 61) + recency) as name_from,
        3 * (surname_key is not null)::integer + least(length(coalesce(given_key, '')), 2) as fullness
    from history
    where person_id in (select person_id from latest where has_several_names)
    group by person_id, given_key, surname_key
),

newest_surnames as (
    select person_id, arg_max(surname_key, (fullness, last_used)) as newest from spellings group by person_id
),

given_names as (select given_key, count(*) as given_uses from {{ ref('registrations') }} group by all),

-- Both parts of a name come from one row, so a swap cannot mix them.
best_names as (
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
),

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

texts as (
    select person_id,
        any_value(if(registration_key = name_from, first_name, null)) as first_name,
        any_value(if(registration_key = name_from, last_name, null)) as last_name,
        any_value(if(registration_key = email_from, email, null)) as email,
        any_value(if(registration_key = phone_from, phone, null)) as phone,
        any_value(if(registration_key = company_from, company, null)) as company,
        any_value(if(registration_key = company_from, company_key is null, null)) as has_no_employer,
        any_value(if(registration_key = job_title_from, job_title, null)) as job_title,
        any_value(if(registration_key = city_from, city, null)) as city,
        any_value(if(registration_key = postcode_from, postcode, null)) as postcode,
        any_value(if(registration_key = country_from, country, null)) as country,
        any_value(if(registration_key = country_from, country_key, null)) as current_country,
        any_value(if(registration_key = city_from, city_key, null)) as current_city,
        any_value(if(registration_key = city_from, country_key, null)) != current_country as is_former_city,
        any_value(if(registration_key = postcode_from, country_key, null)) != current_country
            or any_value(if(registration_key = postcode_from, city_key, null)) != current_city as is_former_postcode
    from history
    join chosen using (person_id)
    where registration_key in (name_from, email_from, phone_from, company_from, job_title_from, city_from, postcode_from, country_from)
    group by person_id
),

consents as (
    select person_id, list_sort(list(distinct "show" || '/' || edition)) as consented_editions
    from {{ ref('standing_consents') }}
    group by person_id
)

select
    person_id, first_name, last_name, coalesce(pinned_email, email) as email, phone,
    coalesce(pinned_company, company) as company, coalesce(pinned_job_title, job_title) as job_title,
    if(is_former_city, null, city) as city,
    if(is_former_postcode, null, postcode) as postcode,
    country, consented_editions, has_marketing_consent, registration_count, first_year, last_year,
    name_from, if(pinned_email is null, chosen.email_from, null) as email_from, phone_from,
    if(pinned_company is null, chosen.company_from, null) as company_from,
    if(pinned_job_title is null, job_title_from, null) as job_title_from,
    if(is_former_city, null, city_from) as city_from,
    if(is_former_postcode, null, postcode_from) as postcode_from,
    country_from,
    coalesce(pinned_company_id, if(has_no_employer, null, company_id)) as company_id
from chosen
join texts using (person_id)
left join {{ source('identity', 'pins') }} using (person_id)
left join {{ source('identity', 'registration_companies') }} on registration_key = coalesce(chosen.company_from, chosen.email_from)
left join consents using (person_id)
left join {{ ref('marketing_consents') }} using (person_id)
