{# The rows with `email` cleaned, and with `email_key`, `phone_key`, `calling_code`, `city_key`, `postcode_key` and
   `country_key`. The distinct values are read from `values_from`, as in `with_work_keys`. #}
{% macro with_contact_keys(rows, values_from) -%}
with cities as (select typed, {{ unless_filler('folded') }} as city_key from {{ folded_values(values_from, 'city') }}),

-- Excel drops a postcode's leading zeros, so they never count.
postcodes as (
    select typed, nullif(nullif(ltrim(regexp_replace(lower(typed), '[^\pL\pN]+', '', 'g'), '0'), ''), 'na') as postcode_key
    from (select distinct postcode as typed from {{ values_from }})
),

nations as ({{ country_keys(values_from) }}),

-- No calling code starts another, so a number's first three digits give its code.
calling_codes as (
    select distinct '00' || digits as opening, calling_code
    from range(100, 1000) as numbers (digits)
    join {{ ref('countries') }} on starts_with(digits::varchar, calling_code)
),

cleaned as (
    select typed_rows.* replace ({{ email_address('email') }} as email), city_key, postcode_key, nations.* exclude (typed),
        {{ phone_digits('phone') }} as digits
    from {{ rows }} as typed_rows
    left join cities on cities.typed = city
    left join postcodes on postcodes.typed = postcode
    left join nations on nations.typed = country
),

dialled as (
    select cleaned.*, calling_code,
        ltrim(case
            when calling_code is not null then substr(digits, 3 + strlen(calling_code))
            -- Excel drops the plus.
            when strlen(digits) > longest_number and starts_with(digits, home_code) then substr(digits, 1 + strlen(home_code))
            when strlen(digits) > longest_number and starts_with(digits, trunk_prefix) then substr(digits, 1 + strlen(trunk_prefix))
            else digits
        end, '0') as national_number
    from cleaned
    left join calling_codes on opening = left(digits, 5)
),

checked as (
    select *,
        strlen(national_number) >= 7 and not ends_with(national_number, repeat(right(national_number, 1), 7))
            and national_number not in {{ listed('dummy number') }} as is_number
    from dialled
)

-- The last nine digits are the same with any prefix that was not recognised as one.
select * replace (if(is_number, calling_code, null) as calling_code),
    if(is_number, right(national_number, 9), null) as phone_key,
    {{ email_key('email') }} as email_key
from checked
{%- endmacro %}


{# Each country as typed, with its ISO code and how numbers are dialled there. An unknown name stands for itself. #}
{% macro country_keys(rows) -%}
with coded as (
    select typed, coalesce(whole.code, before_aside.code, {{ unless_filler('folded') }}) as country_key
    from (select *, regexp_extract(typed, '^[^(/,]*') as opening from {{ folded_values(rows, 'country') }})
    left join {{ ref('stg_countries') }} as whole on whole.folded_name = regexp_replace(folded, '^the ', '')
    left join {{ ref('stg_countries') }} as before_aside on before_aside.folded_name = {{ fold('opening') }}
)

select typed, country_key, calling_code as home_code, trunk_prefix, longest_number::integer as longest_number
from coded
left join {{ ref('countries') }} on code = country_key
{%- endmacro %}


{# The first address in the cell, in lower case. Addresses that only fill a required box are missing.
   A space beside a dot or the @ is a slip. Any other leaves it unclear where "cy ott@" starts. #}
{% macro email_address(email) -%}
case
    when lower(left({{ email }}, instr({{ email }}, '@'))) in (select replace(word, ' ', '-') || '@' from {{ listed('dummy mailbox') }}) then null
    when regexp_full_match({{ email }}, '[\w.+-]+@[\w-]+\.[\w.-]*\w') then lower({{ email }})
    when regexp_full_match({{ email }}, '[\pL\d_.+''-]+(([._]\pZ|\pZ[._]\pZ?)[\pL\d_.+''-]+)*\pZ?@\pZ?[\w-]+\pZ?\.\pZ?[\w.-]*\w')
        then lower(regexp_replace({{ email }}, '\pZ', '', 'g'))
    when regexp_full_match({{ email }}, '\pL+\pZ\pL+@\S+') then null
    else nullif(regexp_extract(lower({{ email }}), '[^\s\pZ<>,;:"()@]+@[^\s\pZ<>,;:"()@]+\.[\pL\pN]+'), '')
end
{%- endmacro %}


{# One spelling for all addresses that reach one mailbox. Only Gmail ignores dots. #}
{% macro email_key(email) -%}
case
    when ends_with({{ email }}, '@gmail.com') or ends_with({{ email }}, '@googlemail.com')
        then replace(regexp_extract({{ email }}, '^.[^+@]*'), '.', '') || '@gmail.com'
    when contains({{ email }}, '+') then regexp_replace({{ email }}, '(.)\+[^@]*@', '\1@')
    else {{ email }}
end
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
