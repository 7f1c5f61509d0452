{# The rows of a relation with their names split and their matching keys added.
   Registrations and scans both pass through here, so that they are always normalised alike. #}
{% macro normalised(relation) -%}
with named as not materialized (
    select * exclude (parts) replace (
        coalesce(first_name, nullif(parts[1], '')) as first_name,
        coalesce(last_name, nullif(parts[2], '')) as last_name)
    from (
        select *, if(full_name is not null and (first_name is null or last_name is null), {{ split_name('full_name') }}, null) as parts
        from {{ relation }})
),

givens as (
    select typed, {{ given_key('bare') }} as given_key, {{ middle_key('bare') }} as middle_key,
        {{ is_placeholder_word('folded') }} or {{ is_numbered('folded') }} as is_placeholder
    from (select *, {{ without_honorifics(unless_filler('folded')) }} as bare from {{ folded_values('named', 'first_name') }})
),

surnames as (
    select typed, {{ surname_key('folded') }} as surname_key, {{ is_numbered('folded') }} as is_numbered,
        {{ is_placeholder_word('folded') }} as is_placeholder_word
    from {{ folded_values('named', 'last_name') }}
),

companies as (
    select typed, {{ company_key('folded') }} as company_key
    from (
        select typed, {{ fold('bare') }} as folded
        from (
            select typed, if(contains(typed, ' ('), regexp_replace(typed, ' \([^)]*\)?', '', 'g'), typed) as bare
            from (select distinct company as typed from {{ relation }})))
),

titles as (
    select *, {{ function_key('title_key') }} as function_key
    from (select typed, {{ title_key('folded') }} as title_key from {{ folded_values(relation, 'job_title') }})
),

cities as (select typed, {{ unless_filler('folded') }} as city_key from {{ folded_values(relation, 'city') }}),

countries as (select typed, {{ country_key('folded') }} as country_key from {{ folded_values(relation, 'country') }}),

joined as (
    select named.*, given_key, middle_key, surname_key, company_key, title_key, function_key, city_key, country_key,
        {{ phone_digits('phone') }} as phone_digits,
        coalesce(givens.is_placeholder or is_numbered or (is_placeholder_word and given_key is null), false) as is_placeholder
    from named
    left join givens on givens.typed = first_name
    left join surnames on surnames.typed = last_name
    left join companies on companies.typed = company
    left join titles on titles.typed = job_title
    left join cities on cities.typed = city
    left join countries on countries.typed = country
)

select * exclude (phone_digits, is_placeholder) replace (
        {{ email_address('email') }} as email,
        if(is_placeholder, null, given_key) as given_key,
        if(is_placeholder, null, middle_key) as middle_key,
        if(is_placeholder, null, surname_key) as surname_key),
    {{ phone_key('phone_digits') }} as phone_key,
    {{ postcode_key('postcode') }} as postcode_key,
    try_cast(edition[:4] as smallint) as edition_year
from joined
{%- endmacro %}
