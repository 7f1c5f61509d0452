-- One row per title, not per registration: the rules are long, and a million registrations hold few titles.
with typed_titles as (
    select job_title from {{ ref('registrations') }} union select job_title from {{ ref('scans') }}
),

ranked as (
    select typed as job_title, folded, {{ seniority_of('folded') }} as seniority
    from {{ folded_values('typed_titles', 'job_title') }}
    where typed is not null
)

select
    job_title,
    seniority,
    case
        when {{ is_buying_title('folded') }} then 'buyer'
        when seniority is not null then 'other'
    end as buying_role
from ranked
