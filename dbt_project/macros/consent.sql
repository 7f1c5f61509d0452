{# Whether a row of `refusals` withdraws a yes, which has an `edition_year` and a `said_at`.
   It does unless it is known to have come first, so the yes of a contact, which has no edition, ends no refusal. #}
{% macro withdraws(refusal, yes) -%}
(
    {{ refusal }}.refusal_year <= {{ yes }}.edition_year
    and coalesce({{ refusal }}.refused_at < {{ yes }}.said_at, {{ refusal }}.refusal_year < {{ yes }}.edition_year)
) is not true
{%- endmacro %}
