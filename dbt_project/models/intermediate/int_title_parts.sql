-- One row per part of a title. "Purchasing Director & Company Secretary" has two, each with a rank and a function.
-- A rank is a place in `seniorities()`: 1 is staff, and 6 is owner.
with terms as (
    select job_title, phrase_number, first_letter, folded, kind, "function",
        list_position({{ seniorities() }}, seniority) as rank,
        folded = phrase or ends_with(phrase, ' and ' || folded) as stands_alone,
        -- "Chief" is a head, as in Chief Buyer, unless an "Officer" follows.
        folded = 'chief' and regexp_matches(phrase, '\bchief .*\bofficer\b') as is_chief_officer,
        count(*) filter (kind = 'and') over (partition by job_title, phrase_number order by first_letter) as part_number
    from {{ ref('int_title_phrases') }}
    join {{ ref('int_title_terms') }} using (phrase)
    -- What follows "at" is the employer's name.
    qualify not bool_or(kind = 'at') over (partition by job_title order by phrase_number, first_letter)
)

select
    job_title, phrase_number, part_number,
    max(if(is_chief_officer, list_position({{ seniorities() }}, 'chief'), if(kind = 'weak', null, rank))) as firm_rank,
    -- A "Chef" cooks, but one of purchasing is its head.
    if(bool_or(folded = 'chef') and bool_or("function" = 'buying'), list_position({{ seniorities() }}, 'head'),
        max(rank) filter (kind = 'weak')) as weak_rank,
    bool_or("function" = 'buying') is true and bool_or("function" = 'selling') is not true as is_buying,
    bool_or("function" != 'buying') is true as has_other_function,
    bool_or("function" = 'recruiting') is true as is_recruiting,
    bool_or(kind = 'former') as is_former,
    bool_or(kind = 'deputy') as is_deputy,
    -- An Assistant Manager manages, and a Manager's Assistant does not.
    coalesce(min(first_letter) filter (kind = 'assistant') < max(first_letter) filter (rank > 1), false) as is_assistant_rank,
    bool_or(kind = 'helper') or (bool_or(kind = 'assistant') and not is_assistant_rank) as is_helper,
    bool_or(stands_alone and kind in ('former', 'deputy', 'helper', 'assistant')) as qualifies_whole_title
from terms
group by job_title, phrase_number, part_number
