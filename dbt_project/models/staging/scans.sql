{{ config(materialized='by_edition') }}

select
    "show", edition, edition_year, exhibitor, scan_id, scan_key,
    source_file, source_line, badge_id, first_name, last_name, full_name, email, phone, company, job_title, city, postcode, country,
    scanned_at, registration_id, own_columns,
    given_key, middle_key, surname_key, phone_key, company_key, title_key, function_key, city_key, postcode_key, country_key
from ({{ normalised(source('intake', 'raw_scans')) }})
