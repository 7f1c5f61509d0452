with weights as (
    select * from {{ source('linkage', 'employer_weights') }}
    union all
    select * from {{ source('linkage', 'career_weights') }}
    union all
    select * from {{ source('linkage', 'scan_weights') }}
)

select distinct model, pairs, log2(partners / crowd) as prior_bits, iterations::integer as iterations, is_converged, note
from weights
