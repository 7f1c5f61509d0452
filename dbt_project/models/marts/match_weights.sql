with weights as (
    select * from {{ source('linkage', 'employer_weights') }}
    union all
    select * from {{ source('linkage', 'career_weights') }}
    union all
    select * from {{ source('linkage', 'scan_weights') }}
)

select model, comparison, field, level::tinyint as level, level_name, m, u, log2(m / u) as bits, is_value_specific, source,
    m_bootstrap, m_em, m_labels, is_thin
from weights
-- A level that no pair of the class can land on is left out.
where m > 0
