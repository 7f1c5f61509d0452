{# The rows with `first_name` and `last_name` filled in from a whole name, and with `given_key`, `middle_key`,
   `surname_key`, `suffix_key` and `nickname_key`. A name gets the same keys in one column as in two. #}
{% macro with_name_keys(rows) -%}
with typed_names as (
    select row_number() over () as name_id, box, typed
    from (
        select distinct 'first' as box, first_name as typed from {{ rows }}
        union all select distinct 'last', last_name from {{ rows }}
        union all select distinct 'whole', {{ whole_name() }} from {{ rows }})
    where typed is not null
),

names as ({{ name_keys('typed_names') }}),

joined as (
    select typed_rows.* replace (
            if(whole.typed is null, first_name, whole.first_part) as first_name,
            if(whole.typed is null, last_name, whole.last_part) as last_name),
        coalesce(whole.given_key, firsts.given_key) as given,
        coalesce(whole.middle_key, firsts.middle_key) as middle,
        coalesce(whole.surname_key, lasts.surname_key) as surname,
        coalesce(whole.suffix_key, lasts.suffix_key, firsts.suffix_key) as suffix_key,
        coalesce(whole.nickname_key, firsts.nickname_key, lasts.nickname_key) as nickname_key,
        -- Christopher Guest is a person, and a lone "Guest" is not.
        (whole.is_numbered or whole.is_placeholder or firsts.is_numbered or firsts.is_placeholder
            or lasts.is_numbered or (lasts.is_placeholder and given is null)) is true as is_placeholder,
        whole.typed is not null and whole.first_part is null as is_one_word,
        coalesce(whole.is_cjk, firsts.is_cjk and lasts.is_cjk, false) as is_cjk
    from (select *, {{ whole_name() }} as whole_name from {{ rows }}) as typed_rows
    left join (from names where box = 'whole') as whole on whole.typed = whole_name
    left join (from names where box = 'first') as firsts on firsts.typed = if(whole_name is null, first_name, null)
    left join (from names where box = 'last') as lasts on lasts.typed = if(whole_name is null, last_name, null)
),

-- Nothing shows where the surname ends in 鷲尾太郎. So every Chinese, Japanese or Korean name is joined up, surname
-- first, and cut again by one rule. Even a wrong cut is then the same for each of the person's rows.
run_together as (
    select *,
        if(is_cjk, replace(if(
            length(surname) > 1 and given in {{ listed('cjk surname') }} and surname not in {{ listed('cjk surname') }},
            given || surname, concat(surname, given)), ' ', ''), null) as cjk_name
    from joined
),

cut as (
    select *,
        case
            when cjk_name is null then null
            when length(cjk_name) > 3 and cjk_name[:3] in {{ listed('cjk surname') }} then 3
            when length(cjk_name) > 2 and cjk_name[:2] in {{ listed('cjk surname') }} then 2
            when length(cjk_name) < 4 or regexp_matches(cjk_name, '^(\p{Hangul}|\p{Han}\p{Hiragana})') then 1
            else 2
        end as surname_length
    from run_together
),

cjk_parts as (
    select *, left(cjk_name, surname_length) as cjk_surname, nullif(substr(cjk_name, surname_length + 1), '') as cjk_given
    from cut
)

select * replace (
        if(is_cjk and is_one_word, cjk_given, first_name) as first_name,
        if(is_cjk and is_one_word, cjk_surname, last_name) as last_name),
    case when is_placeholder then null when is_cjk then cjk_given else given end as given_key,
    if(is_placeholder, null, middle) as middle_key,
    case when is_placeholder then null when is_cjk then cjk_surname else surname end as surname_key
from cjk_parts
{%- endmacro %}


{# A row's name where it has to be split: from the column for it, or from one box that holds all of it. #}
{% macro whole_name() -%}
case
    when first_name != last_name then null
    when first_name = last_name then if(contains(first_name, ' '), first_name, null)
    when full_name is not null then full_name
    when regexp_matches(first_name, '\pL\pL\pZ+\pL\pL|[\p{Han}\p{Hangul}]') then first_name
    when regexp_matches(last_name, ',|[\p{Han}\p{Hangul}]') then last_name
end
{%- endmacro %}


{# One row for each of `names` (see `name_words`), with its two parts as typed and its keys. #}
{% macro name_keys(names) -%}
with sorted as (
    -- Most names are one ordinary word in a box, or two in a whole name, and need no closer look.
    select *,
        if(box = 'last', null, split_part(typed, ' ', 1)) as first_part,
        if(box = 'first', null, split_part(typed, ' ', -1)) as last_part,
        if(box = 'whole', regexp_full_match(typed, '\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+'), regexp_full_match(typed, '\pL+'))
            and lower(split_part(typed, ' ', 1)) not in (select word from {{ ref('stg_words') }} where kind in ('honorific', 'given abbreviation'))
            and (box != 'whole' or lower(last_part) not in {{ listed('suffix') }}) as is_plain
    from {{ names }}
),

words as ({{ name_words('(from sorted where not is_plain)') }}),

parts as (
    select box, typed, first_part, last_part, {{ fold('first_part') }} as givens, {{ fold('last_part') }} as surnames,
        null as suffix_key, null as nickname_key
    from sorted
    where is_plain
    union all
    select box, typed,
        string_agg(token, ' ' order by position) filter (role = 'name' and not is_surname),
        string_agg(token, ' ' order by position) filter ((role = 'name' and is_surname) or role = 'suffix'),
        string_agg(coalesce(short.meaning, marked.word), ' ' order by position) filter (role = 'name' and not is_surname),
        string_agg(marked.word, ' ' order by position) filter (role = 'name' and is_surname),
        min(suffix) filter (role = 'suffix'),
        arg_min(marked.word, position) filter (role = 'nickname')
    from ({{ with_surnames_marked('words') }}) as marked
    left join {{ ref('stg_words') }} as short on short.kind = 'given abbreviation' and short.word = marked.word
    group by box, typed
),

said as (
    select *, {{ unless_filler('givens') }} as given_names
    from (select *, concat_ws(' ', givens, surnames) as text from parts)
)

-- Only in these alphabets is a single letter an initial. In others it can be a whole name.
select box, typed, first_part, last_part, suffix_key, nickname_key,
    coalesce(
        nullif(trim(regexp_replace(' ' || given_names || ' ', ' ([a-zа-яα-ω] )+', ' ', 'g')), ''),
        given_names[1]) as given_key,
    nullif(regexp_extract(given_names, ' ([a-zа-яα-ω])(?: |$)', 1), '') as middle_key,
    {{ unless_filler('surnames') }} as surname_key,
    -- "TBC", "Guest of Ann Lee", and any word followed by a number
    text in {{ listed('filler') }} and box = 'whole'
        or rtrim(split_part(text, ' ', 1), '0123456789') in {{ listed('placeholder') }}
        or split_part(text, ' ', 1) || ' ' || split_part(text, ' ', 2) in {{ listed('placeholder') }} as is_placeholder,
    regexp_matches(text, '(^| )\d{1,3}$') as is_numbered,
    {{ is_cjk('text') }} and text not in {{ listed('filler') }} as is_cjk
from said
{%- endmacro %}
