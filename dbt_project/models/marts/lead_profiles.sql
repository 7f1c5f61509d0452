{%- set firsts = ['stint_key', 'attendee_type', 'job_title', 'has_buying_authority', 'declared_level', 'title_role', 'title_level', 'carried'] -%}
{%- set contacts = {'name': 'name', 'company': 'company', 'job_title': 'job_title', 'email': 'own_email',
    'phone': 'own_phone', 'city': 'city', 'country': 'country'} -%}

with entries as not materialized (
    select
        people.show, people.edition, people.person_id, people.stint_key, edition_year, registration_key, is_cancelled,
        attendee_type, ticket_role, has_buying_authority, levels.seniority as declared_level, registrations.job_title,
        titles.buying_role as title_role, titles.seniority as title_level, carried,
        registration_key in (select registration_key from {{ ref('standing_consents') }}) as has_consent,
        nullif(concat_ws(' ', first_name, last_name), '') as name, company, city, country,
        if(people.has_own_email, email, null) as own_email,
        if(people.has_own_phone, phone, null) as own_phone,
        -- Of a person's registrations for one edition, the latest one that was not cancelled speaks first.
        (is_cancelled::bigint << 62) + ((4294967295 - least(greatest(epoch(registered_at), 0), 4294967295)::bigint) << 22)
            + (registration_key & 4194303) as turn
    from {{ source('identity', 'registration_people') }} as people
    join {{ ref('registrations') }} as registrations using (registration_key)
    left join {{ ref('attendee_types') }} using (attendee_type)
    left join {{ ref('job_titles') }} as levels on levels.job_title = registrations.seniority
    left join {{ ref('job_titles') }} as titles on titles.job_title = registrations.job_title
    where is_contact is not true
),

repeated as (
    select "show", edition, person_id from {{ source('identity', 'registration_people') }} group by all having count(*) > 1
),

-- Nearly everybody registers once for an edition, and their row needs no grouping. A general ticket says nothing.
claims as (
    select
        "show", edition, person_id, edition_year, is_cancelled, has_consent, nullif(ticket_role, 'visitor') as ticket_role,
        {{ firsts | join(', ') }},
        {%- for name, column in contacts.items() %}
        if(has_consent, {{ column }}, null) as contact_{{ name }},
        {%- endfor %}
    from entries anti join repeated using ("show", edition, person_id)
    union all
    select
        "show", edition, person_id, any_value(edition_year), bool_and(is_cancelled), bool_or(has_consent),
        -- A stand's pass says more than any other ticket.
        if(bool_or(ticket_role = 'exhibitor' and not is_cancelled), 'exhibitor', arg_min(nullif(ticket_role, 'visitor'), turn)),
        {%- for column in firsts %}
        arg_min({{ column }}, turn),
        {%- endfor %}
        {%- for column in contacts.values() %}
        arg_min({{ column }}, turn) filter (has_consent),
        {%- endfor %}
    from entries semi join repeated using ("show", edition, person_id)
    group by "show", edition, person_id
),

-- The title nearest in time at the same employer. Of two as near, the earlier, since people are promoted.
borrowed as (
    select own.show, own.edition, own.person_id,
        arg_min(other.title_role, distance) as borrowed_role,
        arg_min(other.title_level, distance) as borrowed_level,
        arg_min(other.job_title, distance) as borrowed_title
    from claims as own
    join claims as other on other.person_id = own.person_id and other.stint_key = own.stint_key
    left join {{ source('intake', 'editions') }} as held on held.show = other.show and held.edition = other.edition,
        lateral (select (abs(other.edition_year - own.edition_year), other.edition_year, held.position, other.show) as distance)
    where own.title_level is null and other.title_role is not null
    group by all
),

declared as (
    select *,
        case
            when ticket_role in ('exhibitor', 'press', 'student', 'organiser') then ticket_role
            when has_buying_authority then 'buyer'
            when ticket_role = 'speaker' then
                if(has_buying_authority is null and coalesce(title_role, borrowed_role) = 'buyer', null, 'speaker')
            when not has_buying_authority or ticket_role = 'non-buyer' then 'visitor'
            else ticket_role
        end as declared_role
    from claims left join borrowed using ("show", edition, person_id)
)

select
    "show",
    edition,
    person_id,
    is_cancelled,
    attendee_type,
    coalesce(job_title, borrowed_title) as job_title,
    case when job_title is not null then 'job title' when borrowed_title is not null then 'other edition' end as title_basis,
    coalesce(declared_role, title_role, borrowed_role) as buying_role,
    {{ basis_of('declared_role', 'title_role', 'borrowed_role') }} as role_basis,
    coalesce(declared_level, title_level, borrowed_level) as seniority,
    {{ basis_of('declared_level', 'title_level', 'borrowed_level') }} as seniority_basis,
    has_consent,
    contact_name,
    contact_company,
    contact_job_title,
    contact_email,
    contact_phone,
    contact_city,
    contact_country,
    carried
from declared
