with candidates as (
    select distinct "show", edition, person_id
    from {{ source('identity', 'registration_people') }}
    where registration_key in (select registration_key from {{ source('linkage', 'scan_candidates') }})
),

entries as (
    select
        registrations.*,
        people.person_id,
        if(people.has_own_email, email, null) as own_email,
        if(people.has_own_phone, phone, null) as own_phone,
        -- Of a person's registrations for one edition, the latest one that was not cancelled speaks first.
        row_number() over (
            partition by people.show, people.edition, people.person_id
            order by is_cancelled, registered_at desc nulls last, registration_key
        ) as turn
    from {{ source('identity', 'registration_people') }} as people
    semi join candidates using ("show", edition, person_id)
    join {{ ref('registrations') }} as registrations using (registration_key)
),

attendee_types as (
    select "show", edition, attendee_type, {{ declared_role_of('folded') }} as named_role
    from (
        select *, {{ fold('attendee_type') }} as folded
        from (select distinct "show", edition, attendee_type from {{ ref('registrations') }} where attendee_type is not null)
    )
),

-- "Visitor" means "no buyer" only on a form that offers "Buyer" too.
declared_roles as (
    select "show", edition, attendee_type, named_role as declared_role
    from attendee_types
    qualify named_role != 'visitor' or bool_or(named_role = 'buyer') over (partition by "show", edition)
),

declared_levels as (
    select typed as seniority, {{ declared_seniority_of('folded') }} as declared_level
    from {{ folded_values('entries', 'seniority') }}
),

claims as (
    select
        entries.show,
        entries.edition,
        entries.person_id,
        arg_min(entries.attendee_type, turn) as attendee_type,
        arg_min(entries.job_title, turn) as job_title,
        arg_min(declared_role, turn) as declared_role,
        arg_min(declared_level, turn) as declared_level,
        arg_min(titles.buying_role, turn) as title_role,
        arg_min(titles.seniority, turn) as title_level
    from entries
    left join declared_roles using ("show", edition, attendee_type)
    left join declared_levels using (seniority)
    left join {{ ref('job_titles') }} as titles using (job_title)
    group by all
),

contacts as (
    select
        "show",
        edition,
        person_id,
        arg_min(nullif(concat_ws(' ', first_name, last_name), ''), turn) as contact_name,
        arg_min(company, turn) as contact_company,
        arg_min(job_title, turn) as contact_job_title,
        arg_min(own_email, turn) as contact_email,
        arg_min(own_phone, turn) as contact_phone,
        arg_min(city, turn) as contact_city,
        arg_min(country, turn) as contact_country
    from entries
    semi join {{ ref('standing_consents') }} using (registration_key)
    group by all
)

select
    "show",
    edition,
    person_id,
    attendee_type,
    job_title,
    coalesce(declared_role, title_role) as buying_role,
    case when declared_role is not null then 'declared' when title_role is not null then 'job title' end as role_basis,
    coalesce(declared_level, title_level) as seniority,
    case when declared_level is not null then 'declared' when title_level is not null then 'job title' end as seniority_basis,
    contacts.person_id is not null as has_consent,
    contact_name,
    contact_company,
    contact_job_title,
    contact_email,
    contact_phone,
    contact_city,
    contact_country
from claims
left join contacts using ("show", edition, person_id)
