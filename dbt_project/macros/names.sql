{# The rows with `first_name` and `last_name` filled in from a whole name, and with `given_key`, `middle_key`,
   `surname_key`, `suffix_key` and `nickname_key`. A name gets the same keys in one column as in two. #}
{% macro with_name_keys(rows) -%}
with typed_names as (
    select row_number() over () as name_id, box, typed
    from (
        select distinct 'first' as box, first_name as typed from {{ rows }}
        union all select distinct 'last', last_name from {{ rows }}
        union all select distinct 'whole', {{ whole_name() }} from {{ rows }})
    where length(typed) <= 200  -- anything longer is no name, and word by word it would take too much memory
),

names as ({{ name_keys('typed_names') }}),

whole_names as ({{ with_cjk_names_cut("(from names where box = 'whole')") }}),

joined as (
    select typed_rows.* replace (
            if(whole.typed is null or first_name != last_name, first_name, whole.first_part) as first_name,
            if(whole.typed is null or first_name != last_name, last_name, whole.last_part) as last_name),
        if(whole.typed is null, firsts.given_key, whole.given_key) as given,
        if(whole.typed is null, firsts.middle_key, whole.middle_key) as middle,
        if(whole.typed is null, lasts.surname_key, whole.surname_key) as surname,
        coalesce(whole.suffix_key, lasts.suffix_key, firsts.suffix_key) as suffix_key,
        coalesce(whole.nickname_key, firsts.nickname_key) as nickname_key,
        -- Christopher Guest is a person, and a lone "Guest" is not.
        (whole.is_numbered or whole.is_placeholder or firsts.is_numbered or firsts.is_placeholder
            or lasts.is_numbered or (lasts.is_placeholder and given is null)) is true as is_placeholder
    from {{ rows }} as typed_rows
    left join whole_names as whole on whole.typed = {{ whole_name() }}
    left join (from names where box = 'first') as firsts on firsts.typed = first_name
    left join (from names where box = 'last') as lasts on lasts.typed = last_name
)

select *,
    if(is_placeholder, null, given) as given_key,
    if(is_placeholder, null, middle) as middle_key,
    if(is_placeholder, null, surname) as surname_key
from joined
{%- endmacro %}


{# A row's name where it has to be split: from the column for it, or from one box that holds all of it.
   A Chinese, Japanese or Korean name is split afresh even if it came in two boxes. #}
{% macro whole_name() -%}
case
    when first_name != last_name then
        if(strlen(last_name) > length(last_name) + 1 and {{ is_cjk('last_name || first_name[1]') }},
            last_name || ' ' || first_name, null)
    when first_name = last_name then if(regexp_matches(first_name, ' |[\p{Han}\p{Hangul}].'), first_name, null)
    when full_name is not null then full_name
    when regexp_matches(first_name, '\pL\pL\pZ+\pL\pL|[\p{Han}\p{Hangul}]') then first_name
    when regexp_matches(last_name, ',|[\p{Han}\p{Hangul}]') then last_name
end
{%- endmacro %}


{# Nothing shows where the surname ends in 鷲尾太郎. So every Chinese, Japanese or Korean name is joined up, surname
   first, and cut again by one rule. Even a wrong cut is then the same for each of the person's rows.
   `names` is rows of `name_keys`, and so is the result. #}
{% macro with_cjk_names_cut(names) -%}
with run_together as (
    select *,
        replace(if(
            length(surname_key) > 1 and given_key in {{ listed('cjk surname') }} and surname_key not in {{ listed('cjk surname') }},
            given_key || surname_key, concat(surname_key, given_key)), ' ', '') as name
    from {{ names }}
    where is_cjk
),

cut as (
    select *,
        case
            when length(name) > 3 and name[:3] in {{ listed('cjk surname') }} then 3
            when length(name) > 2 and name[:2] in {{ listed('cjk surname') }} then 2
            when length(name) < 4 or regexp_matches(name, '^(\p{Hangul}|\p{Han}\p{Hiragana})') then 1
            else 2
        end as surname_length
    from run_together
)

select * exclude (name, surname_length) replace (
    left(name, surname_length) as surname_key,
    nullif(substr(name, surname_length + 1), '') as given_key,
    -- Where a space was typed, the parts are shown as the person cut them.
    if(first_part is null, left(name, surname_length), last_part) as last_part,
    coalesce(first_part, nullif(substr(name, surname_length + 1), '')) as first_part)
from cut
union all
from {{ names }} where not is_cjk
{%- endmacro %}


{# One row for each of `names` (see `name_words`), with its two parts as typed and its keys. #}
{% macro name_keys(names) -%}
with special_words as (
    select word from {{ ref('stg_words') }}
    where kind in ('honorific', 'given abbreviation', 'suffix', 'degree', 'credential')
),

sorted as (
    -- Most names are a word or two that no list holds, and need no closer look.
    select *,
        case box when 'first' then typed when 'whole' then split_part(typed, ' ', 1) end as first_part,
        case box when 'last' then typed when 'whole' then split_part(typed, ' ', 2) end as last_part,
        if(box = 'whole',
            regexp_full_match(typed, '\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}[\pL-]*'),
            regexp_full_match(typed, '\pL[\pL''’-]*( \pL[\pL''’-]*)?') and not contains(typed, 'ª'))
            and lower(split_part(typed, ' ', 1)) not in (from special_words)
            and lower(split_part(typed, ' ', 2)) not in (from special_words) as is_plain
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
