{% macro honorifics() -%}
{{ any_of('dr, mr, mrs, ms, miss, mx, prof, professor, sir, dame, lord, lady, rev, herr, frau, dipl, ing, mme, mlle,
    monsieur, madame, sr, sra, srta, dott, dottssa, ssa, sig, dhr, mevr, drs, ir') }}
{%- endmacro %}

{% macro name_suffixes() -%}
{{ any_of('jr, jnr, sr, snr, ii, iii, iv, phd, ph d, mba, msc, bsc, md, esq, obe, mbe, cbe') }}
{%- endmacro %}

{# What stands in for the name of someone who is not yet known. #}
{% macro placeholder_words() -%}
{{ any_of('tbc, tba, tbd, to be, guest, visitor, attendee, delegate, colleague, staff, test, name, first name, vorname,
    gast, besucher, begleitung, begleitperson, mitarbeiter, kollege, teilnehmer, invite, invitee, visiteur, accompagnant,
    a confirmer, a definir, invitado, invitada, visitante, acompanante, por confirmar, por definir, ospite, visitatore,
    accompagnatore, da confermare, da definire, bezoeker, introduce, collega, nnb, ntb, convidado') }}
{%- endmacro %}

{# A whole name as [first name, last name]. The first name is one word with any initials that follow it. #}
{% macro split_name(full_name) -%}
{%- set bare = "regexp_replace(regexp_replace(" ~ full_name ~ ", '(?i)^(" ~ honorifics() ~ "[.\\s-]+)+(\\S)', '\\2'), '(?i)(\\S\\s+\\S+|,.*\\S),\\s*" ~ name_suffixes() ~ "\\.?$', '\\1')" -%}
list_transform([{{ bare }}], lambda whole: case
    when contains(whole, ',') then [trim(substr(whole, strpos(whole, ',') + 1)), trim(split_part(whole, ',', 1))]
    when regexp_full_match(whole, '[\p{Han}\p{Hangul}]{2,3}') then [whole[2:], whole[1]]
    else [regexp_extract(whole, '^(\S+(?:\s+\pL\.?)*)\s+\S', 1), regexp_replace(whole, '^\S+(?:\s+\pL\.?)*\s+(\S)', '\1')]
end)[1]
{%- endmacro %}

{% macro without_honorifics(folded) -%}
regexp_replace({{ folded }}, '^({{ honorifics() }} )+|^(dr|mr|mrs|ms|prof|sir|herr|frau)$', '')
{%- endmacro %}

{# In other scripts a single character can be a whole name. #}
{% macro initial() -%}
[a-zа-яα-ω]
{%- endmacro %}

{# The given names without their initials, or the first initial where there is nothing else. #}
{% macro given_key(names) -%}
nullif(coalesce(
    nullif(trim(regexp_replace(' ' || {{ names }} || ' ', ' ({{ initial() }} )+', ' ', 'g')), ''),
    regexp_extract({{ names }}, '^{{ initial() }}')
), '')
{%- endmacro %}

{% macro middle_key(names) -%}
nullif(regexp_extract({{ names }}, ' ({{ initial() }})(?: |$)', 1), '')
{%- endmacro %}

{% macro surname_key(folded) -%}
regexp_replace({{ unless_filler(folded) }}, '( {{ name_suffixes() }})+$', '')
{%- endmacro %}

{# "TBC", "Guest of Ann Lee", and any word followed by a number. Christopher Guest is a person. #}
{% macro is_placeholder_word(folded) -%}
coalesce(regexp_matches({{ folded }}, '^{{ placeholder_words() }}( |\d|$)'), false)
{%- endmacro %}

{% macro is_numbered(folded) -%}
coalesce(regexp_matches({{ folded }}, '(^| )\d{1,3}$'), false)
{%- endmacro %}
