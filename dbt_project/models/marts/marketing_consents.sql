with answers as (
    select people.person_id, edition_year, registered_at as said_at
    from {{ ref('registrations') }}
    join {{ source('identity', 'registration_people') }} as people using (registration_key)
    where has_marketing_consent
),

refusals as (select * from {{ ref('refusals') }} where purpose = 'marketing'),

verdicts as (
    select person_id, true as stands
    from answers as yes
    where not exists (
        select 1 from refusals as refusal where refusal.person_id = yes.person_id and {{ withdraws('refusal', 'yes') }}
    )
    union all
    select person_id, false from refusals
)

select person_id, bool_or(stands) as has_marketing_consent from verdicts group by person_id
