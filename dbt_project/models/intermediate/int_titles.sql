-- The level that somebody chose on a form, such as "Director / VP", is read as a title too.
select job_title
from (
    select job_title from {{ ref('registrations') }}
    union select seniority from {{ ref('registrations') }}
    union select pinned_job_title from {{ source('identity', 'pins') }})
where job_title is not null
