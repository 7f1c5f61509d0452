{# Rows that have `phone` and `country_key`, with `phone_key`, `calling_code` and `e164_phone` added. #}
{% macro with_phone_keys(rows) -%}
with plans as (
    select code, calling_code as home_code, trunk_prefix, shortest_number::integer as shortest_number,
        longest_number::integer as longest_number, keeps_zero::boolean as home_keeps_zero
    from {{ ref('countries') }}
),

-- No calling code starts another, so a number's first three digits give its code.
calling_codes as (
    select '00' || digits as opening, home_code as calling_code, bool_or(home_keeps_zero) as code_keeps_zero
    from (select *, unnest(generate_series(rpad(home_code, 3, '0')::integer, rpad(home_code, 3, '9')::integer)) as digits from plans)
    group by all
),

dialled as (
    select typed_rows.*, plans.* exclude (code), calling_code, code_keeps_zero,
        case
            when calling_code is not null then substr(digits, 3 + strlen(calling_code))
            -- Excel drops the plus.
            when strlen(digits) > longest_number and starts_with(digits, home_code) then substr(digits, 1 + strlen(home_code))
            when strlen(digits) > longest_number and starts_with(digits, trunk_prefix) then substr(digits, 1 + strlen(trunk_prefix))
            else digits
        end as unprefixed
    from (select *, {{ phone_digits('phone') }} as digits from {{ rows }}) as typed_rows
    left join plans on code = country_key
    left join calling_codes on opening = left(digits, 5)
),

checked as (
    select *,
        strlen(national_number) >= 7 and not ends_with(national_number, repeat(right(national_number, 1), 7))
            and national_number not in {{ listed('dummy number') }} as is_number,
        -- Whether a number without a code is surely a whole one of its row's country.
        case
            when starts_with(digits, '00') or strlen(national_number) not between shortest_number and longest_number then false
            when digits != unprefixed or starts_with(digits, '0') then true
            when starts_with(digits, home_code) and strlen(digits) - strlen(home_code) >= shortest_number then false  -- it may have lost its plus
            else trunk_prefix is null or strlen(digits) >= least(longest_number, 10)  -- or else it may lack its area
        end as is_at_home
    from (select *, ltrim(unprefixed, '0') as national_number from dialled)
)

-- The last nine digits are the same with any prefix that was not recognised as one.
select * replace (if(is_number, calling_code, null) as calling_code),
    if(is_number, right(national_number, 9), null) as phone_key,
    case when is_number and if(calling_code is null, is_at_home, strlen(calling_code) + strlen(national_number) <= 15) then
        '+' || coalesce(calling_code, home_code) || if(coalesce(code_keeps_zero, home_keeps_zero), unprefixed, national_number)
    end as e164_phone
from checked
{%- endmacro %}


{# The digits of the cell's first number, with 00 for a plus. In any language an extension follows a word, # or comma.
   A number that Excel rounded to 4.47E+11 is missing. #}
{% macro phone_digits(phone) -%}
case
    when regexp_full_match({{ phone }}, '\+?[\d -]+') then replace(replace(replace({{ phone }}, ' ', ''), '-', ''), '+', '00')
    when regexp_matches({{ phone }}, '(?i)\de[+-]?\d') then null
    else translate({{ phone }}, '０１２３４５６７８９＋', '0123456789+')
        .regexp_replace('^((?:\D*\d){7,}?)(?:[^\d]*[\pL#;,*].*|\.0)$', '\1')
        .regexp_replace('^((?:\D*\d){8,}?)\D*/(?:\D*\d){7,}$', '\1')
        .regexp_replace('^\D*\+\D*0*', '00')
        .regexp_replace('\D', '', 'g')
end
{%- endmacro %}
