{# The rows with `company_key`, `title_key` and `function_key`.
   The distinct values are read from `values_from`: a second look at `rows` would make DuckDB store them all. #}
{% macro with_work_keys(rows, values_from) -%}
select typed_rows.*, title_key, function_key,
    -- ABC and AAA are real too, for those who write from abc.com or aaa.com.
    if(is_junk and not contains(coalesce(lower(email), ''), '@' || named || '.'), null, named) as company_key
from {{ rows }} as typed_rows
left join ({{ company_keys(values_from) }}) as companies on companies.typed = company
left join ({{ title_keys(values_from) }}) as titles on titles.typed = job_title
{%- endmacro %}


{# Whether a folded company or title was typed only to get past the form: a run of keys, or a word such as "test". #}
{% macro is_junk(folded) -%}
regexp_full_match({{ folded }}, '(' || concat_ws('|',
    '(test(ing)?|dummy|sample|foo(bar)?|blah?|lorem|ipsum|abc(def?g?|d)?|xyz|asd|qwe|sdf|zxc)+',
    '(asd[fgs]|asdas|sdf[gs]|dfg[dh]|fdsa|lkjh|hjkl|qsdf|jkl[oj])[asdfghjklq]*', '[sdfghjkl]{5,}',
    '(qwer|azert|wasd)[qwertyuiopasdz]*', '[zyw]xcv[bnm]*', 'a{3,}|q{3,}|y{3,}|z{3,}|[a-wyz]$|0+$|1+$|123[0-9]*'
) || ')[0-9]*( (test|asdf?|bar|blah?|ipsum|company|[0-9]+))*')
{%- endmacro %}


{# Each company as typed, and without its legal form, article or "(UK)". A name that is only a legal form, such as SAS,
   stays. "Freelance" and its like are left out, as they must never make colleagues of strangers. #}
{% macro company_keys(rows) -%}
with recursive companies as (
    select typed, {{ fold('bare') }} as folded
    from (
        select typed, if(contains(typed, ' ('), regexp_replace(typed, ' \([^)]*\)?', '', 'g'), typed) as bare
        from (select distinct company as typed from {{ rows }}))
),

employers as (
    select typed, replace(if(starts_with(folded, 'the '), folded[5:], folded), ' and ', ' ') as name
    from companies
    anti join {{ listed('no employer opening') }} as openings
        on split_part(folded, ' ', 1) = split_part(word, ' ', 1) and starts_with(folded || ' ', word || ' ')
    where {{ unless_filler('folded') }} not in {{ listed('no employer') }}
),

-- Each round takes one form off the end: "GmbH & Co. KG" takes three.
shortened as (
    select typed, name from employers
    union all
    select typed, left(name, -length(word) - 1)
    from shortened
    join {{ listed('legal form') }} as forms
        on split_part(name, ' ', -1) = split_part(word, ' ', -1) and ends_with(name, ' ' || word)
    where length(name) < 200
)

select typed, min(name) as named, {{ is_junk('max(name)') }} as is_junk from shortened group by typed
{%- endmacro %}


{# Each job title as typed, with one spelling for each abbreviation, and with its rank taken out: people are promoted
   far more often than they change trade. #}
{% macro title_keys(rows) -%}
with lists as (
    select
        list([word, meaning] order by length(word) desc, word) filter (kind = 'title abbreviation') as abbreviations,
        list(word) filter (kind = 'rank word') as rank_words,
        list(word order by length(word) desc, word) filter (kind = 'rank ending') as rank_endings
    from {{ ref('stg_words') }}
),

titles as (
    select typed, rank_words, rank_endings,
        trim(list_reduce(
            abbreviations, lambda title, pair: [replace(title[1], ' ' || pair[1] || ' ', ' ' || pair[2] || ' ')],
            [' ' || folded || ' '])[1]) as title_key
    from {{ folded_values(rows, 'job_title') }}
    cross join lists
    where {{ unless_filler('folded') }} is not null and not {{ is_junk('folded') }}
)

select typed, title_key,
    string_split(title_key, ' ')
        .list_filter(lambda word: not list_contains(rank_words, word))
        .list_transform(lambda word: left(
            word, length(word) - coalesce(length(list_filter(rank_endings, lambda ending: ends_with(word, ending))[1]), 0)))
        .list_filter(lambda word: word != '')
        .array_to_string(' ') as trade,
    coalesce(nullif(trade, ''), 'general') as function_key
from titles
{%- endmacro %}
