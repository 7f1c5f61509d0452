{# Lower case, no accents, words split by one space; null when no letter or digit is left.
   Marks are stripped only where they are accents: in Devanagari, Thai or kana they are part of the letter. #}
{% macro fold(text) -%}
nullif(trim(regexp_replace(
    replace(replace(
        case
            when strlen({{ text }}) = length({{ text }}) then lower({{ text }})
            when regexp_matches({{ text }}, '[^\p{Latin}\p{Greek}\p{Cyrillic}\P{L}]') then nfc_normalize(lower({{ text }}))
            else translate(
                replace(replace(replace(replace(strip_accents(lower({{ text }})), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe'), 'þ', 'th'),
                'øłđðıς`´', 'olddiσ')
        end,
    '''', ''), '’', ''),
    '[^\pL\pN\pM]+', ' ', 'g')), '')
{%- endmacro %}

{# A word list, written with commas, as the alternatives of a regular expression. #}
{% macro any_of(words) -%}
(?:{{ words.split(',') | map('trim') | join('|') }})
{%- endmacro %}

{# What people type where they have nothing to say. #}
{% macro filler_words() -%}
{{ any_of('n a, none, unknown, not applicable, not provided, xx+, tbc, tba, tbd, unbekannt, keine, keine angabe,
    inconnu, aucun, aucune, desconocido, ninguno, ninguna, sconosciuto, nessuno, nessuna, onbekend, nvt, n v t') }}
{%- endmacro %}

{% macro unless_filler(folded) -%}
if(regexp_full_match({{ folded }}, '{{ filler_words() }}'), null, {{ folded }})
{%- endmacro %}

{# Each distinct value of a column with its folded form, so that a rule runs once per value and not once per row. #}
{% macro folded_values(relation, column) -%}
(select typed, {{ fold('typed') }} as folded from (select distinct {{ column }} as typed from {{ relation }}))
{%- endmacro %}
