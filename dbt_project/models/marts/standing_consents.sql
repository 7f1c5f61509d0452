with answers as (
    select
        registration_key, people.person_id, registrations.show, registrations.edition, edition_year,
        coalesce(answered_at, registered_at) as said_at
    from {{ ref('registrations') }} as registrations
    join {{ source('identity', 'registration_people') }} as people using (registration_key)
    where has_consent
),

-- Until a doubtful pair is decided, either one's refusal may be the other's.
lookalikes as (
    select left_person_id as person_id, right_person_id as other_id from {{ ref('review_queue') }}
    union all
    select right_person_id, left_person_id from {{ ref('review_queue') }}
),

own_refusals as (select person_id, refusal_year, refused_at from {{ ref('refusals') }} where purpose = 'sharing'),

refusals as (
    select * from own_refusals
    union all
    select other_id, refusal_year, refused_at from own_refusals join lookalikes using (person_id)
)

select registration_key, person_id, "show", edition
from answers as yes
where not exists (
    select 1 from refusals as refusal where refusal.person_id = yes.person_id and {{ withdraws('refusal', 'yes') }}
)
