{% macro legal_forms() -%}
{{ any_of('ltd, limited, plc, llp, llc, l l c, inc, incorporated, corp, corporation, co, company, pty, pvt, private, pte,
    gmbh, mbh, ag, kg, kgaa, ohg, gbr, ug, se, e v, e k, sa, s a, sas, s a s, sarl, s a r l, sasu, eurl, cie, sl, s l, slu,
    s l u, s a u, srl, s r l, spa, s p a, snc, s n c, bv, b v, nv, n v, vof, bvba, ab, as, a s, asa, aps, oy, oyj, sti,
    sp z o o, s r o, kft, lda, ltda, de cv, de c v, kk, k k, sdn, bhd, ооо') }}
{%- endmacro %}

{# Answers that name no employer, and so must never make colleagues of strangers. #}
{% macro no_employer_words() -%}
{{ any_of('na, freelancer?, self, self ?employed, independent, individual, private, personal, retired, student, unemployed,
    consultant, home, privat, privatperson, selbs?t?sta?e?ndig, freiberuflich, freiberufler(in)?, rentner, independante?,
    particulier, auto ?entrepreneur, etudiante?, retraitee?, autonom[oa], particular, independiente, estudiante,
    privato, liber[oa] professionista, studente, zzp, zzper, zelfstandige?, prive, test') }}
{%- endmacro %}

{# A company without its legal form, article or "(UK)". A name that is only a legal form, such as SAS, stays. #}
{% macro company_key(folded) -%}
if(regexp_full_match({{ folded }}, '{{ no_employer_words() }}|{{ filler_words() }}'), null,
    regexp_replace(replace({{ folded }}, ' and ', ' '), '^the |( {{ legal_forms() }})+$', '', 'g'))
{%- endmacro %}

{% macro title_key(folded) -%}
{%- set abbreviations = {
    'mgr': 'manager', 'sr|snr': 'senior', 'jr|jnr': 'junior', 'dir': 'director', 'asst': 'assistant', 'exec': 'executive',
    'mktg': 'marketing', 'ops': 'operations', 'vice president': 'vp', 'chief executive( officer)?': 'ceo',
    'md': 'managing director'} -%}
{%- for _ in abbreviations %}regexp_replace({% endfor -%}
{{ unless_filler(folded) }}
{%- for short, long in abbreviations.items() %}, '\b({{ short }})\b', '{{ long }}', 'g'){% endfor -%}
{%- endmacro %}

{# What a title says once the rank is taken out: people are promoted far more often than they change trade. #}
{% macro function_key(title_key) -%}
{%- set rank = any_of('senior, junior, chief, head, vp, svp, evp, director, directora, manager, managerin, executive, officer,
    assistant, assistante, associate, lead, leader, specialist, coordinator, deputy, global, of, the, and, for,
    (bereichs|abteilungs|team)?leiter(in)?, leitung, direktor(in)?, assistent(in|e)?, referent(in)?, mitarbeiter(in)?,
    sachbearbeiter(in)?, directeur, directrice, responsable, chef, cheffe, chargee?, adjointe?, de, du, des, la, del, jef[ea],
    gerente, asistente, auxiliar, direttore, direttrice, responsabile, addett[oa], capo, di, hoofd, medewerker, van') -%}
if({{ title_key }} is null, null, coalesce(nullif(trim(regexp_replace(
    regexp_replace({{ title_key }}, '\b{{ rank }}\b|s?(leiter|leitung|direktor|directeur|manager|assistent|medewerker|mitarbeiter)(in)?\b', '', 'g'),
    ' +', ' ', 'g')), ''), 'general'))
{%- endmacro %}
