{# The level that a folded job title, or a declared seniority, names. Null when it names none.
   The first rule that fits wins, so the rules that explain away a grand word come before the grand words.
   A title that could be read either way gets the lower level: the count of senior buyers has to be defended.
   Each list runs English, German, French, Spanish, Italian, Dutch. #}
{% macro seniority_of(folded) -%}
{%- set chief -%}
    \b(c ?e ?o|c ?o ?o|c ?f ?o|c ?t ?o|c ?p ?o|c ?m ?o|c ?i ?o|c ?c ?o|csco|cxo|md|gm)\b,
    \bc (level|suite)\b, \bchief .*\bofficer\b, \bchief executive, \bmanaging dir, \bgeneral (manager|mgr|director|secretary)\b,
    \bsecretary general\b, \bpresident(e|a|essa)?\b, \bchair(man|woman|person)\b, \bboard member, \bmember of the board,
    \btop management\b,
    gescha?e?fts(fu?e?hr|leit), vorstand, \bpra?e?sident(in)?\b, \bgf\b,
    \b(p ?d ?g|dg|daf)\b, \b(directeur|directrice|direction|secretaire) generale?\b, ^(co ?)?gerante?\b, \bdirigeante?\b,
    \b(directora?|direccion|gerente) general\b, ^gerente$, \bconsejer[oa] delegad[oa], \badministradora? unic[oa],
    \b(direttore|direttrice|direzione) generale, \bamministra(tore|trice) (delegat|unic), ^ad$,
    \balgemeen directeur, \bbestuurder\b, \bzaakvoerder\b, voorzitter\b
{%- endset -%}
{%- set director -%}
    \b(director|dir|[se]?vp)\b, \bvice ?president, \bsenior (management|leadership)\b,
    direktor(in)?\b, \bprokurist, \bvize ?pra?e?sident,
    directeur\b, directrice\b, \bcadre (superieur|dirigeant),
    \bdirectora\b, \bdirectiv[oa]\b, \balta direccion,
    \b(direttore|direttrice|dirigente)\b,
    \bdirectie(lid)?\b
{%- endset -%}
{%- set head -%}
    \bhead\b, \bdepartment(al)? manager, \bchief (buyer|engineer|purchas|procure),
    leiter(in)?\b, leitung\b, \bchefeinka?e?uf, (einkaufs|vertriebs|marketing|finanz|personal)chef,
    \b(chef|cheffe|responsable) (de |du |des |del )?(service|departement|division|departamento)\b, \bchef(fe)? (des )?achats?\b,
    \bjef[ea]\b,
    \bcapo ?(dell? |di )?(ufficio|reparto|dipartimento|divisione|servizio|acquisti)\b,
    \bresponsabile\b,
    hoofd\b, \bhoofdinkop
{%- endset -%}
{%- set owner -%}
    \b(co)?(owner|founder)\b, \bproprietor\b, \b(managing|founding|senior|equity) partner\b, ^partner$,
    inhaber(in)?\b, eigentu?e?mer, gru?e?nder(in)?\b, gesellschafter, \bunternehmer(in)?\b,
    \bproprietaire\b, fondat(eur|rice)\b, \bchef(fe)? d ?entreprise,
    propietari[oa]\b, \bduen[oa]\b, fundadora?\b, ^soci[oa]$, \bempresari[oa]\b,
    \btitolare\b, \bproprietari[oa]\b, fondatore\b, \bimprendit(ore|rice)\b,
    eigenaa?r(es)?\b, opricht(st)?er\b, \bondernemer\b, \bdga\b
{%- endset -%}
{%- set manager -%}
    manager(in)?\b, \b(mgr|lead|leader|supervisor|foreman)\b, \b(middle|mid level) management\b, ^management$,
    meister(in)?\b, \bfu?e?hrungskraft,
    \bresponsable\b, \bchef(fe)? d, ^cadre$,
    \bgerente\b, \bencargad[oa]\b, \bsupervisora\b, \bmando intermedio,
    \bcapo, \bquadro\b,
    leider\b, \bleidinggevende, verantwoordelijke\b
{%- endset -%}
{%- set staff -%}
    \b(executive|exec|officer|specialist|coordinator|analyst|engineer|technician|consultant|associate|buyer)\b,
    \b(purchaser|agent|representative|clerk|administrator|planner|operator|designer|developer|scientist|chef|advis[eo]r)\b,
    \b(staff|employee|junior|entry|contributor)\b,
    (arbeiter|referent|eink(a|ae)ufer|verk(a|ae)ufer|ingenieur|techniker|berater|disponent)(in)?\b, \bangestellte, \bfachkraft,
    \b(acheteu(r|se)|chargee?|technicien(ne)?|ingenieure|employee?|commerciale?|approvisionneu(r|se))\b,
    \b(compradora?|tecnic[oa]|ingenier[oa]|analista|emplead[oa]|comercial|administrativ[oa]|especialista|coordinadora?)\b,
    \b(addett[oa]|impiegat[oa]|ingegnere|consulente|coordinat(ore|rice)|compratore|acquisitore|specialista)\b,
    (medewerk(st)?er|inko(per|opster)|adviseur)\b
{%- endset -%}
{%- set helps_someone -%}
    assist[ae]nt(e|in|en)?\b, assistenz\b, \b(asst|pa to|ea to|pa|ea)$, ^(asst|pa|ea)\b,
    \bsecretary\b, \b(trainee|apprentice|internship)\b, (^| )intern$, ^intern (to|at|in|for)\b, ^student$, \b(phd|graduate) student,
    \boffice of the\b, \b(ceo|founder|owner|president|director)s? (office|associate)\b, \b(advis[eo]r|support|driver) to\b,
    sekreta?e?r(in|iat)?\b, praktikant, werkstudent, \b(azubi|auszubildende), vorstands(referent|buro), \breferent(in)? de[rs]\b,
    \b(secretaire|stagiaire|apprentie?|alternante?|etudiante?)\b, \battachee? (de|a la) direction,
    \b(asistente|ayudante|auxiliar|secretari[oa]|becari[oa]|estudiante)\b,
    \b(segretari[oa]|segreteria|stagista|tirocinante)\b,
    secretaresse\b, \bstagiair\b, \bdirectiesecretaris
{%- endset -%}
{%- set leads_a_team -%}
    \b(product|process|service|project|data|business process) owner\b, \bchief of staff\b,
    \b(art|creative|account|funeral) director\b, \bhead (hunter|waiter|barista)\b, \bteam head\b,
    (projekt|team|gruppen|schicht|bau|gebietsverkaufs|objekt|kurs)leit(er|ung), \bleiter(in)? (des )?(projekt|team)s?\b,
    \bjef[ea] de (proyecto|producto|equipo|turno|obra|zona|grupo)s?\b,
    \bresponsabile (di |del |dell ?|della )?(progett[oi]|prodott[oi]|area|zona|team|squadra|turno|linea|commessa|clienti)\b
{%- endset -%}
{%- set deputy -%}
    \b(deputy|associate (director|vp|vice)|stellv\w*|stv|adjointe?|adjunt[oa]|aggiunt[oa]|adjunct|plaatsvervangend)\b,
    \b(sub|vice|sous|onder|vize) ?(dire[ckt]t|jef|capo|gerente)
{%- endset -%}
case
    when regexp_matches({{ folded }}, '^(former|ex|retired|ehem\w*|ancien(ne)?|antigu[oa]|voormalig|oud) |\b(retired|a d|i r)$') then null
    when regexp_matches({{ folded }}, '^(assistant|asst) (general |\w+ )?(manager|mgr)\b|^(assistant|asst) (director|head|vp|vice president)\b') then 'manager'
    when regexp_matches({{ folded }}, '\b(secretary general|general secretary|secretaire generale?)$') then 'chief'
    when regexp_matches({{ folded }}, '{{ any_of(helps_someone) }}|\bnon manag') then 'staff'
    when regexp_matches({{ folded }}, '{{ any_of(leads_a_team) }}') then 'manager'
    when regexp_matches({{ folded }}, '{{ any_of(deputy) }}') then
        case
            when regexp_matches({{ folded }}, '{{ any_of(chief) }}') then 'director'
            when regexp_matches({{ folded }}, '{{ any_of(director) }}|dire[ct]tor') then 'head'
            when regexp_matches({{ folded }}, '{{ any_of(head) }}|{{ any_of(manager) }}|jef[ea]|capo|gerente') then 'manager'
        end
    when regexp_matches({{ folded }}, '{{ any_of(owner) }}') then 'owner'
    when regexp_matches(regexp_replace({{ folded }}, '\b(vice|vize) ?pr\w+', '', 'g'), '{{ any_of(chief) }}') then 'chief'
    when regexp_matches({{ folded }}, '{{ any_of(director) }}') then 'director'
    when regexp_matches(regexp_replace({{ folded }}, 'head ?(office|quarters)|(halb|beg)leiter', '', 'g'), '{{ any_of(head) }}') then 'head'
    when regexp_matches({{ folded }}, '{{ any_of(manager) }}') then 'manager'
    when regexp_matches({{ folded }}, '{{ any_of(staff) }}') then 'staff'
end
{%- endmacro %}

{# On a form, "Executive" is the top of the list in America and the bottom in Britain, so the job title decides. #}
{% macro declared_seniority_of(folded) -%}
if(regexp_matches({{ folded }}, '^(senior )?exec(utive)?( level| management)?$'), null, {{ seniority_of(folded) }})
{%- endmacro %}
