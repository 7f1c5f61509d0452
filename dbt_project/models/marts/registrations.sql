select
    "show", edition, "show" = 'contacts' as is_contact, if(is_contact, null, try_cast(edition[:4] as smallint)) as edition_year,
    registration_id, registration_key,
    source_file, source_line, badge_id, first_name, last_name, full_name, email, phone, company, job_title, city, postcode, country,
    attendee_type, seniority, status, has_consent, is_cancelled, is_checked_in, registered_at, checked_in_at, extras,
    is_consent_unclear, has_marketing_consent, answered_at, has_buying_authority, days_attended, carried,
    given_key, middle_key, surname_key, suffix_key, nickname_key, email_key, phone_key, calling_code, e164_phone,
    company_key, title_key, function_key, city_key, postcode_key, country_key,
    case when extras is not null then list_transform(extras, lambda value: {{ fold('value') }}) end as extra_keys
from {{ ref('int_registrations_with_contacts') }}
