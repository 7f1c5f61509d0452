with candidates as (
    -- Six namesakes get a sixth each, and the scan is still surely one of theirs.
    select scan_key, registration_key, rank, is_decided, match_probability,
        sum(match_probability) over (partition by scan_key) as registered_probability,
        pow(2, match_bits - rival_bits) as odds,
        sum(odds) filter (is_decided and match_probability = 0) over (partition by scan_key) as ruled_out_odds
    from {{ source('linkage', 'scan_candidates') }}
),

best as (
    select scan_key, person_id, registration_key, match_probability, registered_probability,
        -- To rule one candidate out is not to choose the next, who must be likely enough without that help.
        if(is_decided, 1, match_probability / (1 + coalesce(match_probability * ruled_out_odds / odds, 0))) as unaided_probability
    from candidates
    join {{ source('identity', 'registration_people') }} using (registration_key)
    where rank = 1 and (match_probability > 0 or not is_decided)
)

select scans."show", edition, exhibitor, scan_id, scan_key, person_id, registration_key,
    coalesce(match_probability, 0) as match_probability,
    case
        when unaided_probability >= merge_at then 'matched'
        when registered_probability >= review_at then 'review'
        else 'unmatched'
    end as status
from {{ ref('scans') }} as scans
left join best using (scan_key)
cross join {{ source('run', 'run_info') }}
