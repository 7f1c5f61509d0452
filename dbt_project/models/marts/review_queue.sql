with doubtful as (
    select pair_id, left_key, right_key, one.person_id as left_person_id, other.person_id as right_person_id, match_probability,
        -- An answer is worth the pairs of registrations that it settles, by the chance that it changes them.
        match_probability * left_rows * right_rows as priority
    from {{ ref('scored_pairs') }}
    join {{ source('identity', 'registration_people') }} as one on one.registration_key = left_key
    join {{ source('identity', 'registration_people') }} as other on other.registration_key = right_key
    where outcome = 'review'
)

select *
from doubtful
qualify row_number() over (
    partition by least(left_person_id, right_person_id), greatest(left_person_id, right_person_id)
    order by pair_id desc
) = 1
