select step, rule, left_key, right_key from {{ source('linkage', 'employer_candidates') }}
union all
select step, rule, left_key, right_key from {{ source('linkage', 'career_candidates') }}
union all
select step, rule, left_key, right_key from {{ source('linkage', 'later_candidates') }}
