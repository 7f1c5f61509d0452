{# What a role or a seniority rests on: the first of these three that is known. #}
{% macro basis_of(declared, from_title, from_other_edition) -%}
case
    when {{ declared }} is not null then 'declared'
    when {{ from_title }} is not null then 'job title'
    when {{ from_other_edition }} is not null then 'other edition'
end
{%- endmacro %}
