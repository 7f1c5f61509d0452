-- The cleaning that a careful Splink user does before matching. Splink itself does none.

create macro words(text) as
    nullif(trim(regexp_replace(strip_accents(lower(text)).replace('ß', 'ss').replace('ı', 'i').replace('ł', 'l'), '[^\pL\pN]+', ' ', 'g')), '');

create macro real_name(text) as case when not regexp_full_match(text,
    '\d+|tb[acd]|guest|visitor|colleague|test|none|n [an]|n t b|gast|besucher|mitarbeiter|unbekannt|invite|visiteur|inconnu'
    || '|a confirmer|invitado|pendiente|visitante|por confirmar|ospite|visitatore|da definire|bezoeker|onbekend'
    || '|gosc|uczestnik|brak|misafir|ziyaretci|гост|посетител'
) then text end;

create macro first_name_of(text) as
    real_name(words(text)).regexp_replace('^(dr|prof|mrs?|ms|mme|sra?|dott|dipl ing|ing|sig|dhr|drs|ir) ', '').regexp_replace(' \pL$', '');

create macro company_of(text) as case when not regexp_full_match(words(text),
    'freelancer?|self employed|independ[ae]nt|private?|retired|none|n a|selbststandig|freiberufler|auto entrepreneur'
    || '|particul(ier|ar)|autonomo|independiente|libero professionista|privato|zzp|zelfstandig|serbest|yok|brak'
) then words(text).regexp_replace(
    '( (limited|ltd|plc|llp|llc|inc|corp(oration)?|co|pvt|private|gmbh|ag|kg|e ?k|s ?a ?s?|sarl|eurl|s ?l ?u?|s ?r ?l|s ?p ?a'
    || '|s ?n ?c|[bn] ?v|v ?o ?f|sp z o ?o|sp [kj]|a ?s|sti|san ve tic|е?оод|ад))+$', ''
) end;

create macro email_of(text) as case
    when contains(text, '@') and not regexp_matches(lower(text), '^(no-?e?mail|none|onsite|keine\w*|aucun|pasdemail|sincorreo|notiene|nessuna|geen\w*)@')
    then lower(trim(text))
end;

create macro is_role_inbox(email) as regexp_matches(email,
    '^(info|sales|office|events?|admin\w*|purchasing|enquiries|marketing|hello|[ck]onta[ck]t|vertrieb|einkauf|comm?ercial\w*|ventas|compras|verkoop|biuro)@');

-- The last nine digits are the same with or without a dialling code.
create macro phone_of(text) as list_filter(
    [right(regexp_replace(text, '\D', '', 'g'), 9)], lambda n: length(n) > 6 and n not in ('000000000', '111111111', '123456789')
)[1];

create macro in_reading_order(name) as regexp_replace(name, '^([^,]+), *(.+)$', '\2 \1');
