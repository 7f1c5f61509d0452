{# The rows with `email` cleaned, with `email_key`, `city_key`, `postcode_key` and `country_key`, and with the columns of
   `with_phone_keys`. The distinct values are read from `values_from`, as in `with_work_keys`. #}
{% macro with_contact_keys(rows, values_from) -%}
with cities as (select typed, {{ unless_filler('folded') }} as city_key from {{ folded_values(values_from, 'city') }}),

-- Excel drops a postcode's leading zeros, so they never count.
postcodes as (
    select typed, nullif(nullif(ltrim(regexp_replace(lower(typed), '[^\pL\pN]+', '', 'g'), '0'), ''), 'na') as postcode_key
    from (select distinct postcode as typed from {{ values_from }})
),

nations as ({{ country_keys(values_from) }}),

cleaned as (
    select typed_rows.* replace ({{ email_address('email') }} as email), city_key, postcode_key, country_key
    from {{ rows }} as typed_rows
    left join cities on cities.typed = city
    left join postcodes on postcodes.typed = postcode
    left join nations on nations.typed = country
)

select *, {{ email_key('email') }} as email_key from ({{ with_phone_keys('cleaned') }})
{%- endmacro %}


{# Each country as typed, with its ISO code. An unknown name stands for itself. #}
{% macro country_keys(rows) -%}
select typed, coalesce(whole.code, before_aside.code, {{ unless_filler('folded') }}) as country_key
from (select *, regexp_extract(typed, '^[^(/,]*') as opening from {{ folded_values(rows, 'country') }})
left join {{ ref('stg_countries') }} as whole on whole.folded_name = regexp_replace(folded, '^the ', '')
left join {{ ref('stg_countries') }} as before_aside on before_aside.folded_name = {{ fold('opening') }}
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
