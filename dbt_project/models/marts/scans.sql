select
    "show", edition, try_cast(edition[:4] as smallint) as edition_year,
    exhibitor, scan_id, scan_key,
    source_file, source_line, badge_id, first_name, last_name, full_name, email, phone, company, job_title, city, postcode, country,
    scanned_at, registration_id, own_columns,
    given_key, middle_key, surname_key, suffix_key, nickname_key, email_key, phone_key, calling_code, e164_phone,
    company_key, title_key, function_key, city_key, postcode_key, country_key
from {{ ref('int_scans_with_contacts') }}
