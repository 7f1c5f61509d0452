{# The first address in the cell, in lower case. Addresses that only fill a required box are missing. #}
{% macro email_address(email) -%}
case
    when regexp_matches({{ email }}, '(?i)^(no-?e?mail|no-?reply|none|unknown|keine)@') then null
    when regexp_full_match({{ email }}, '[\w.+-]+@[\w-]+\.[\w.-]*\w') then lower({{ email }})
    else nullif(regexp_extract(lower({{ email }}), '[^\s<>,;:"()@]+@[^\s<>,;:"()@]+\.[\pL\pN]+'), '')
end
{%- endmacro %}

{# The last nine digits, which every way of writing a number shares. Where national numbers have only eight,
   the ninth would be part of the country code. A number that Excel rounded to 4.47E+11 is missing. #}
{% macro phone_digits(phone) -%}
case
    when regexp_full_match({{ phone }}, '[\d +-]+') then replace(replace(replace({{ phone }}, ' ', ''), '-', ''), '+', '00')
    when regexp_matches({{ phone }}, '(?i)\de[+-]?\d') then null
    else regexp_replace(replace({{ phone }}, '+', '00'), '(?i)\(0\)|\.0$|(ext|x|#)\.?\s*\d+$|\D', '', 'g')
end
{%- endmacro %}

{% macro phone_key(digits) -%}
case
    when length(ltrim({{ digits }}, '0')) < 7 or rtrim(right({{ digits }}, 7), right({{ digits }}, 1)) = ''
        or contains({{ digits }}, '12345678') then null
    when length({{ digits }}) in (12, 13)
        and regexp_full_match({{ digits }}, '00([2-9]\d|2[1-69]\d|3[578]\d|5[09]\d|85[23]|9[67]\d)\d{8}') then right({{ digits }}, 8)
    else right(ltrim({{ digits }}, '0'), 9)
end
{%- endmacro %}
