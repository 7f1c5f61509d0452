{# Makes a job title, or a term of one, ready to fold: "&" and "/" become "and", and "d'achats" and "兼CEO" two words. #}
{% macro spaced_title(text) -%}
{{ text }}
    .regexp_replace('[&/+＆／]', ' and ', 'g')
    .regexp_replace('(?i)\b(d|l|dell|all)[''’]', '\1 ', 'g')
    .regexp_replace('[\p{Han}\p{Hiragana}\p{Katakana}ー]+', ' \0 ', 'g')
{%- endmacro %}

{# What to look for in folded text that has a space at each end. A term is whole words, except at an end with a star,
   as in `*leiter`, and in scripts without spaces. #}
{% macro term_pattern(term, folded) -%}
if(starts_with({{ term }}, '*') or {{ is_cjk(folded) }}, '', ' ') || {{ folded }}
    || if(ends_with({{ term }}, '*') or {{ is_cjk(folded) }}, '', ' ')
{%- endmacro %}
