{# Whether a folded job title is about buying. Recruiters source people, and are no buyers. #}
{% macro is_buying_title(folded) -%}
{%- set buying -%}
    \b(buyer|buying|purchas\w+|procurement|sourcing|category (manager|director|management))\b,
    einka?e?uf, beschaffung,
    \b(achats?|acheteu(r|se)|approvisionn\w+)\b, \bdachats?\b,
    \b(compras|compradora?|aprovisionamientos?|adquisiciones)\b,
    \b(acquisti|approvvigionament[oi]|compratore|acquisitore)\b,
    inko(op|per), \baanko(op|per)
{%- endset -%}
(regexp_matches({{ folded }}, '{{ any_of(buying) }}') and not regexp_matches({{ folded }}, 'talent|recruit|personalbeschaffung'))
{%- endmacro %}

{# The role that a folded attendee type names. Null for a ticket name, such as "Early bird", that names none. #}
{% macro declared_role_of(folded) -%}
{%- set buyer -%}
    \b(buyers?|purchasers?|acheteu(r|se)s?|comprador(a|es)?|comprator[ei]|acquirent[ei]|inkopers?|aankopers?)\b|einka?e?ufer
{%- endset -%}
case
    when regexp_matches({{ folded }}, '\b(non|not a|no|kein|nicht|geen) ({{ buyer }})') then 'non-buyer'
    when regexp_matches({{ folded }}, '\b(booth|stand) ?(staff|person\w+|team|crew|bemanning)\b|\bperson\w+ (de|du|del|di|dello) stand\b') then 'exhibitor'
    when regexp_matches({{ folded }}, '{{ buyer }}') then 'buyer'
    when regexp_matches({{ folded }}, '\b(guest|invit\w+|gast|ospite)\b|gastticket') then null
    when regexp_matches({{ folded }}, '\b(exhibitors?|sponsors?|suppliers?|sellers?|exposante?[sn]?|expositor(a|es)?|espositor[ei]|standhouders?)\b|aussteller') then 'exhibitor'
    when regexp_matches({{ folded }}, '\b(press|media|presse|medien|journalist\w*|prensa|periodista|stampa|giornalista|pers)\b') then 'press'
    when regexp_matches({{ folded }}, '\b(speakers?|referent(in)?|sprecher(in)?|conferencier|intervenante?|ponente|relat(ore|rice)|spreker)\b') then 'speaker'
    when regexp_matches({{ folded }}, '\b(student\w*|studierende\w*|etudiante?|estudiante)\b') then 'student'
    when regexp_matches({{ folded }}, '\b(organi[sz]er|staff|crew|veranstalter|organisat(eur|or)|organizador|organizzatore)\b') then 'organiser'
    when regexp_matches({{ folded }}, '\b(visitors?|attendee|delegate|visiteu(r|se)|visitante|visitat(ore|rice))\b|besucher|bezoeker') then 'visitor'
end
{%- endmacro %}
