with scores as (
    select * from {{ source('linkage', 'employer_scores') }}
    union all
    select * from {{ source('linkage', 'employer_rescores') }}
    union all
    select * from {{ source('linkage', 'career_scores') }}
    union all
    select * from {{ source('linkage', 'career_rescores') }}
)

-- A pair that was scored again has no outcome, and so drops out. The star also brings the columns of extra fields.
select pair_id, step, round, model, left_key, right_key, left_rows, right_rows,
    outcome, match_probability, match_bits, prior_bits, rival_bits,
    scores.* exclude (pair_id, step, round, model, left_key, right_key, left_rows, right_rows, score_bits, prior_bits)
from scores
join {{ source('linkage', 'pair_outcomes') }} using (pair_id)
