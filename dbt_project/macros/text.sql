{# Lower case, no accents, words split by one space; null when no letter or digit is left.
   Marks are stripped only where they are accents: in Devanagari, Thai or kana they are part of the letter. #}
{% macro fold(text) -%}
nullif(trim(regexp_replace(
    if(strlen({{ text }}) = length({{ text }}),
        replace(replace(lower({{ text }}), '''', ''), '`', ''),
        translate(
            replace(replace(replace(replace(
                if(regexp_matches({{ text }}, '[^\p{Latin}\p{Greek}\p{Cyrillic}\P{L}]'),
                    array_to_string(list_transform(
                        regexp_extract_all(lower({{ text }}), '(?s).\pM*'),
                        lambda letter: if(
                            regexp_matches(letter, '^[\p{Latin}\p{Greek}\p{Cyrillic}]'), strip_accents(letter), letter)
                    ), '').nfc_normalize(),
                    strip_accents(lower({{ text }}))),
                'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe'), 'þ', 'th'),
            'øłđðıςａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ`´’''', 'olddiσabcdefghijklmnopqrstuvwxyz')),
    '[^\pL\pN\pM]+', ' ', 'g')), '')
{%- endmacro %}

{# Each distinct value of a column with its folded form, so that a rule runs once per value and not once per row. #}
{% macro folded_values(relation, column) -%}
(select typed, {{ fold('typed') }} as folded from (select distinct {{ column }} as typed from {{ relation }}))
{%- endmacro %}

{# One of the seeds' word lists, for use after `in`. #}
{% macro listed(kind) -%}
(select word from {{ ref('stg_words') }} where kind = '{{ kind }}')
{%- endmacro %}

{# Null for what people type where they have nothing to say. #}
{% macro unless_filler(folded) -%}
if({{ folded }} in {{ listed('filler') }} or (length({{ folded }}) > 1 and trim({{ folded }}, 'x') = ''), null, {{ folded }})
{%- endmacro %}
