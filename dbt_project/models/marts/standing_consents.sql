with answers as (
    select
        registration_key, people.person_id, registrations.show, registrations.edition, edition_year,
        coalesce(answered_at, registered_at) as said_at
    from {{ ref('registrations') }} as registrations
    join {{ source('identity', 'registration_people') }} as people using (registration_key)
    where has_consent
)

select registration_key, person_id, "show", edition
from answers as yes
where not exists (
    select 1 from {{ ref('refusals') }} as refusal
    where refusal.person_id = yes.person_id and refusal.purpose = 'sharing' and {{ withdraws('refusal', 'yes') }}
)
