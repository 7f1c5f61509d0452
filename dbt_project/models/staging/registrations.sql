{{ config(materialized='by_edition') }}

select
    "show", edition, edition_year, registration_id, registration_key,
    source_file, source_line, badge_id, first_name, last_name, full_name, email, phone, company, job_title, city, postcode, country,
    attendee_type, seniority, status, has_consent, is_cancelled, is_checked_in, registered_at, checked_in_at, extras,
    is_consent_unclear, has_marketing_consent, answered_at,
    given_key, middle_key, surname_key, phone_key, company_key, title_key, function_key, city_key, postcode_key, country_key,
    case when extras is not null then list_transform(extras, lambda value: {{ fold('value') }}) end as extra_keys
from ({{ normalised(source('intake', 'raw_registrations')) }})
