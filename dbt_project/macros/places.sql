{# Excel drops a postcode's leading zeros, so they never count. #}
{% macro postcode_key(postcode) -%}
nullif(nullif(ltrim(regexp_replace(lower({{ postcode }}), '[^\pL\pN]+', '', 'g'), '0'), ''), 'na')
{%- endmacro %}

{# The two-letter code of a country named in a common way. Any other name stands for itself. #}
{% macro country_key(folded) -%}
{%- set countries = {
    'gb': 'uk, u k, gbr, united kingdom, great britain, england, scotland, wales, northern ireland, grossbritannien, vereinigtes konigreich, royaume uni, reino unido, regno unito, verenigd koninkrijk',
    'us': 'usa, u s, u s a, united states( of america)?, vereinigte staaten, etats unis, estados unidos, ee uu, stati uniti, verenigde staten',
    'de': 'deu, germany, deutschland, allemagne, alemania, germania, duitsland',
    'fr': 'fra, france, frankreich, francia, frankrijk',
    'es': 'esp, spain, espana, spanien, espagne, spagna, spanje',
    'it': 'ita, italy, italia, italien, italie',
    'nl': 'nld, (the )?netherlands, holland, nederland, niederlande, pays bas, paises bajos, paesi bassi, olanda',
    'be': 'bel, belgium, belgie, belgique, belgien, belgica, belgio',
    'at': 'aut, austria, oe?sterreich, autriche, oostenrijk',
    'ch': 'che, switzerland, schweiz, suisse, suiza, svizzera, zwitserland',
    'pt': 'prt, portugal, portogallo', 'ie': 'irl, ireland, irland, irlande, irlanda, ierland',
    'pl': 'pol, poland, polska, polen, pologne, polonia', 'cz': 'cze, czechia, czech republic, cesko, tschechien',
    'se': 'swe, sweden, sverige, schweden, suede, suecia, svezia, zweden',
    'dk': 'dnk, denmark, danmark, danemark, dinamarca, danimarca, denemarken',
    'no': 'nor, norway, norge, norwegen, norvege, noruega, norvegia, noorwegen',
    'fi': 'fin, finland, suomi, finnland, finlande, finlandia', 'gr': 'grc, greece, griechenland, grece, grecia, ελλαδα',
    'hu': 'hun, hungary, magyarorszag, ungarn', 'ro': 'rou, romania, rumanien', 'ua': 'ukr, ukraine, украіна',
    'bg': 'bgr, bulgaria, българия', 'hr': 'hrv, croatia, hrvatska', 'sk': 'svk, slovakia, slovensko', 'lu': 'lux, luxembo?urg',
    'tr': 'tur, turkey, turkiye, turkei, turquie, turquia, turchia, turkije', 'ru': 'rus, russia, russian federation, россия',
    'cn': 'chn, china, prc, chine, cina, 中国', 'jp': 'jpn, japan, japon, giappone, 日本',
    'kr': 'kor, korea, south korea, republic of korea, 대한민국', 'tw': 'twn, taiwan', 'hk': 'hkg, hong kong',
    'sg': 'sgp, singapore', 'in': 'ind, india, indien, inde', 'id': 'idn, indonesia', 'vn': 'vnm, viet ?nam',
    'th': 'tha, thailand', 'ae': 'are, uae, united arab emirates', 'sa': 'sau, saudi arabia', 'il': 'isr, israel',
    'eg': 'egy, egypt', 'za': 'zaf, south africa', 'ng': 'nga, nigeria', 'au': 'aus, australia', 'nz': 'nzl, new zealand',
    'ca': 'can, canada, kanada', 'mx': 'mex, mexico', 'br': 'bra, brazil, brasil', 'ar': 'arg, argentina'} -%}
case
    {%- for code, names in countries.items() %}
    when regexp_full_match({{ folded }}, '{{ any_of(names) }}') then '{{ code }}'
    {%- endfor %}
    else {{ unless_filler(folded) }}
end
{%- endmacro %}
