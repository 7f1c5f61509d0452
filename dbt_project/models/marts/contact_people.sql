select edition as source, registration_id as contact_id, person_id, registration_key
from {{ source('identity', 'registration_people') }}
where "show" = 'contacts'
