{# The levels of seniority, from the lowest. #}
{% macro seniorities() -%}
['staff', 'manager', 'head', 'director', 'chief', 'owner']
{%- endmacro %}
