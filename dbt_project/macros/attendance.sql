{# The ticket roles that work at a show, and so are no visitors. #}
{% macro working_roles() -%}
('exhibitor', 'press', 'speaker', 'organiser')
{%- endmacro %}

{# Whether a ticket was used or, at an edition without check-ins, was at least booked. #}
{% macro is_admitted() -%}
(is_checked_in is true or not has_check_ins)
{%- endmacro %}
