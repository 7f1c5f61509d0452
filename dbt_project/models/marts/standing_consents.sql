with answers as (
    select registration_key, people.person_id, registrations.show, registrations.edition, edition_year, registered_at, has_consent
    from {{ ref('registrations') }} as registrations
    join {{ source('identity', 'registration_people') }} as people using (registration_key)
    where has_consent is not null
)

select yes.registration_key, yes.person_id, yes.show, yes.edition
from answers as yes
where yes.has_consent and not exists (
    select 1
    from answers as refusal
    where refusal.person_id = yes.person_id
        and not refusal.has_consent
        -- A no withdraws a yes unless it is known to have come first.
        and not (
            refusal.edition_year <= yes.edition_year
            and coalesce(refusal.registered_at < yes.registered_at, refusal.edition_year < yes.edition_year)
        )
)
