{# Says what each word of a typed name is.
   `names` has the columns `name_id`, `typed` and `box`, which is 'first', 'last' or 'whole'. The result has a row per
   word, with its `role`: 'name', 'suffix', 'nickname', or null for an honorific, a credential or pronouns. #}
{% macro name_words(names) -%}
with spaced as (
    select name_id, box, typed,
        typed
            .regexp_replace('[\pZ\x{200B}\x{FEFF}・]+', ' ', 'g')
            .regexp_replace(' ?/ ?', '/', 'g')
            .regexp_replace(' \|.*|(様|さん|先生|女士|님)$', '')
            .regexp_replace('(\S \S+) [-–—] \S+ .*', '\1')  -- "Ann Holm - Acme Ltd"
            .regexp_replace('\bM\.?ª\.?', 'María ')
            .regexp_replace('\.(\p{Lu}\p{Ll}(?:\p{Ll}\p{Ll}|\p{Ll}?(?: |$)))', '. \1', 'g')
            .regexp_replace('^(\pL+)[._](\pL\pL+)$', '\1 \2')
            .replace('，', ',') as text
    from {{ names }}
),

-- Whatever stands in brackets or quotes is one token, an aside.
tokens as (
    select name_id, box, typed, unnest(tokens) as token, generate_subscripts(tokens, 1) as position
    from (
        select *, regexp_extract_all(
            text, '[(\[（][^)\]）]*[)\]）]?|["“„«][^"”“»]+["”“»]|[''‘]\pL\pL+[''’]\B|[^ ,;(\[（]+|[,;]') as tokens
        from spaced)
),

folded as (
    select *, replace(word, ' ', '') as letters, split_part(word, ' ', 1) as head,
        regexp_matches(token, '^([(\[（]|["“„«].*["”“»]$|[''‘].*[''’]$)') as is_aside,
        contains(token, '.') as is_dotted,
        regexp_matches(token, '\p{Lu}.*\p{Lu}') as has_capitals,
        count(*) filter (token in (',', ';')) over (partition by name_id order by position) as commas_before,
        count(*) filter (token in (',', ';')) over (partition by name_id) as commas
    from (select *, {{ fold('token') }} as word from tokens)
    qualify word is not null
),

looked_up as (
    select folded.*,
        letters in {{ listed('honorific') }}
            or (is_dotted and head in {{ listed('honorific') }})
            -- "Dr. phil. Hans" and "Dr phil Hans", but not "Dr Phil Jones"
            or (letters in {{ listed('dotted honorific') }}
                and (is_dotted or (position > 1 and token = lower(token) and typed != lower(typed)))) as is_honorific,
        contains(token, '/') and head in {{ listed('pronoun') }} as is_pronoun,
        folded.word in {{ listed('particle') }} as is_particle,
        box = 'whole' and position > 2 and head in {{ listed('birth name marker') }} as starts_birth_name,
        if(suffixes.kind = 'suffix' or is_dotted, suffixes.meaning, null) as suffix,
        if(is_aside, head, letters) in {{ listed('degree') }} as is_degree,
        letters in {{ listed('post') }} as is_post,
        if(is_aside and not is_dotted, head, letters) in {{ listed('credential') }} as is_listed_credential
    from folded
    left join {{ ref('stg_words') }} as suffixes on suffixes.word = letters and suffixes.kind in ('suffix', 'dotted suffix')
),

-- Many credentials are names too (Ed, Ma, Cap), so they need capitals or a comma, and a whole name before them.
placed as (
    select *,
        count(*) filter (not (is_honorific or is_aside or is_particle)) over earlier as names_before,
        names_before >= if(box = 'whole' and (commas_before > 0 or commas = 0), 2, 1) as follows_name,
        follows_name and case
            when is_degree then true
            when commas_before > 0 and bool_or(is_post) over (partition by name_id, commas_before) then true
            when commas_before > 0 or is_aside then
                (is_listed_credential and (has_capitals or typed = lower(typed)))
                or (commas_before > 0 and regexp_matches(typed, '^[^,]*\p{Ll}')
                    and regexp_full_match(token, '\p{Lu}{3,6}|\p{Lu}\p{Ll}{0,3}\p{Lu}{2,}\S*|\p{Lu}{2,}\p{Ll}+'))
            else is_listed_credential and has_capitals and length(letters) > 2 and typed != upper(typed)
        end as is_credential,
        -- "Junior" can be somebody's surname, and "Jr" cannot.
        suffix is not null and (follows_name or (names_before > 0 and length(letters) <= 3)) as is_suffix
    from looked_up
    window earlier as (partition by name_id order by position rows between unbounded preceding and 1 preceding)
)

select name_id, box, typed, position, commas_before, token, word, suffix, is_particle,
    case
        when is_pronoun then null
        when is_suffix and bool_and(is_suffix or is_credential or is_aside or is_pronoun) over rest_of_part then 'suffix'
        when is_credential and (is_aside or bool_and(is_suffix or is_credential or is_aside or is_pronoun) over rest_of_part)
            then null
        when bool_or(starts_birth_name or (is_credential and commas_before > 0)) over so_far then null
        when is_aside and (is_honorific or is_degree) then null
        -- Alone in its box, "Lord" or "Dame" is a name, and "Dr" is not.
        when bool_and(is_honorific or is_aside) over part_so_far and is_honorific and (
            count(*) over rest_of_part > 1 or commas_before > 0 or position > 1
            or (box = 'first' and letters in {{ listed('form of address') }})) then null
        -- Brackets after a surname hold another surname.
        when is_aside and box != 'last' and count(*) over (partition by name_id) > 1
            then if(names_before > 0 and not is_dotted and regexp_full_match(word, '\pL\pL+'), 'nickname', null)
        when {{ is_cjk('word') }} and regexp_matches(typed, '\p{Latin}{2,}\pZ\p{Latin}{2,}') then 'nickname'
        else 'name'
    end as role
from placed
window
    so_far as (partition by name_id order by position),
    part_so_far as (partition by name_id, commas_before order by position),
    rest_of_part as (partition by name_id, commas_before order by position rows between current row and unbounded following)
{%- endmacro %}


{# The rows of `name_words`, with `is_surname` added. #}
{% macro with_surnames_marked(words) -%}
with names as (
    select *,
        row_number() over (partition by name_id order by position) as nth,
        word in {{ listed('iberian given name') }} as is_iberian_given,
        word in {{ listed('iberian surname') }} or regexp_full_match(word, '\pL{3,}ez') as is_iberian_surname,
        regexp_full_match(word, '\pL( \pL)*') and not is_particle and token != 'y' as is_initial,
        -- "DUPONT" and "LI" are surnames in capitals. "JP" and "AJ" are initials.
        token = upper(token) and token != lower(token) and not contains(token, '.')
            and regexp_matches(word, '^([^aeiou][aeiou]|ng)$|[aeiouy].*..|.[aeiouy].|..[aeiouy]') as is_in_capitals
    from {{ words }}
    where role = 'name' and box = 'whole'
),

shapes as (
    select name_id,
        count(*) as words,
        min(commas_before) as first_part,
        min(commas_before) != max(commas_before) as has_comma,
        bool_and({{ is_cjk('word') }} and not contains(typed, '・')) as is_cjk,
        bool_or(is_in_capitals) and bool_or(token != upper(token) and not is_particle) as has_surname_in_capitals,
        bool_or(nth = 1 and is_particle and token = lower(token) and typed != lower(typed)) as starts_with_particle,
        min(nth) filter (not is_particle) as first_plain_word,
        -- The given names run at least to here: "María del Carmen" is not cut at its particle.
        greatest(1, list_max(list_filter(list(nth) filter (is_iberian_given or is_initial), lambda n: n < words))) as last_given,
        list_min(list_filter(list(nth) filter (is_particle or is_iberian_surname), lambda n: n > last_given)) as first_surname,
        bool_or(nth = 1 and is_iberian_given) and words - 1 > last_given as has_two_surnames
    from names
    group by name_id
),

marked as (
    select name_id, position,
        case
            when words = 1 then true
            when has_comma then commas_before = first_part
            when is_cjk then nth = 1
            when has_surname_in_capitals then is_in_capitals or (is_particle and token = lower(token))
            when starts_with_particle then nth <= first_plain_word
            else nth >= least(first_surname, if(has_two_surnames, words - 1, words))
        end as is_surname
    from names
    join shapes using (name_id)
)

select words.*, coalesce(marked.is_surname, box = 'last') as is_surname
from {{ words }} as words
left join marked using (name_id, position)
{%- endmacro %}


{# Whether text is all Chinese, Japanese or Korean. #}
{% macro is_cjk(text) -%}
regexp_full_match({{ text }}, '[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}ー ]+')
{%- endmacro %}
