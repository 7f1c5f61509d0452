select person_id, company_id, min(edition_year) as first_year, max(edition_year) as last_year,
    count(*)::integer as registration_count
from {{ source('identity', 'registration_companies') }}
join (select registration_key, person_id from {{ source('identity', 'registration_people') }}) using (registration_key)
join {{ ref('registrations') }} using (registration_key)
group by person_id, company_id
