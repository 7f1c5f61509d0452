with candidates as (
    -- Six namesakes get a sixth each, and the scan is still surely one of theirs.
    select scan_key, registration_key, rank, is_decided, match_probability,
        sum(match_probability) over (partition by scan_key) as registered_probability
    from {{ source('linkage', 'scan_candidates') }}
),

best as (
    select scan_key, person_id, registration_key, match_probability, registered_probability
    from candidates
    join {{ source('identity', 'registration_people') }} using (registration_key)
    where rank = 1 and (match_probability > 0 or not is_decided)
)

select scans."show", edition, exhibitor, scan_id, scan_key, person_id, registration_key,
    coalesce(match_probability, 0) as match_probability,
    case
        when match_probability >= merge_at then 'matched'
        when registered_probability >= review_at then 'review'
        else 'unmatched'
    end as status
from {{ ref('scans') }} as scans
left join best using (scan_key)
cross join {{ source('run', 'run_info') }}
