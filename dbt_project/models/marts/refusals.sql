with refusing as (
    select people.person_id, is_contact, email_key, edition_year, greatest(answered_at, registered_at) as refused_at,
        has_consent as sharing, has_marketing_consent as marketing
    from {{ ref('registrations') }}
    join {{ source('identity', 'registration_people') }} as people using (registration_key)
    where not has_consent or not has_marketing_consent
),

-- A CRM keeps its opt-outs by address, so one also holds for the address's owner where the two were not linked.
answers as (
    from refusing
    union all
    select refusing.* replace (people.person_id as person_id)
    from refusing
    join {{ ref('registrations') }} as owned using (email_key)
    join {{ source('identity', 'registration_people') }} as people using (registration_key)
    where refusing.is_contact and has_own_email
),

said as (
    select person_id, 'sharing' as purpose, edition_year, refused_at from answers where not sharing
    union all
    select person_id, 'marketing', edition_year, refused_at from answers where not marketing
    union all
    select person_id, purpose, refusal_year, refused_at from {{ source('identity', 'remembered_refusals') }}
)

-- Somebody can opt out long after the edition that they registered for.
select distinct person_id, purpose, greatest(edition_year, year(refused_at))::smallint as refusal_year, refused_at
from said
