-- A title that could be read either way gets the lower level: the count of senior buyers has to be defended.
with parts as (
    select job_title, phrase_number, has_other_function, is_assistant_rank,
        -- Recruiters source people.
        is_buying and not bool_or(is_recruiting) over title as is_buying,
        bool_or(firm_rank is not null) over phrase as has_firm_rank,
        -- "GM" or "Geschäftsleitung" is a rank only where no other has been given.
        if(bool_or(firm_rank is not null) over so_far, firm_rank, weak_rank) as named_rank,
        -- In "PA to the Chairman & CEO", all that follows is the person who is helped.
        bool_or(is_helper) over so_far or bool_or(is_helper and qualifies_whole_title) over title as helps,
        -- "Deputy Sales & Purchasing Director" has its two words in two parts.
        is_deputy or bool_or(is_deputy and coalesce(firm_rank, weak_rank) is null) over phrase
            or bool_or(is_deputy and qualifies_whole_title) over title as deputises,
        is_former or bool_or(is_former and coalesce(firm_rank, weak_rank) is null) over phrase
            or bool_or(is_former and qualifies_whole_title) over title as has_left
    from {{ ref('int_title_parts') }}
    window
        title as (partition by job_title),
        phrase as (partition by job_title, phrase_number),
        so_far as (partition by job_title order by phrase_number, part_number)
),

ranked as (
    select *,
        case
            when has_left then null
            when helps then 1
            when is_assistant_rank then 2
            when deputises and named_rank > 2 then least(named_rank, 5) - 1
            else named_rank
        end as rank,
        -- The function after a comma belongs to "Director, Procurement", but not to "Sales Director, Procurement".
        is_buying and not has_left and (
            has_firm_rank or not bool_or(named_rank is not null and has_other_function and not is_buying) over (partition by job_title)) as buys
    from parts
),

readings as (
    select job_title, {{ seniorities() }}[max(rank)] as seniority,
        case
            when bool_or(buys) then 'buyer'
            when bool_or(rank is not null or has_other_function or has_left) then 'other'
        end as buying_role
    from ranked
    group by job_title
),

overrides as (
    select {{ fold('typed') }} as folded, arg_min({'seniority': seniority, 'role': role}, typed) as given
    from {{ source('run', 'own_words') }}
    where setting = 'titles'
    group by folded
)

select
    job_title,
    coalesce(given.seniority, readings.seniority) as seniority,
    coalesce(given.role, readings.buying_role, if(given is null, null, 'other')) as buying_role
from {{ ref('int_titles') }}
left join readings using (job_title)
left join overrides on folded = {{ fold('job_title') }}
