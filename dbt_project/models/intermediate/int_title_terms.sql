-- One row per known term in a phrase. Where two overlap the longer wins, so "Product Owner" holds no "Owner".
with phrases as (select distinct phrase, ' ' || phrase || ' ' as padded from {{ ref('int_title_phrases') }}),

-- `start` is the place in `padded` of the space before the word.
words as (
    select phrase, padded, ' ' || word || ' ' as word,
        sum(length(word) + 1) over (partition by phrase order by word_number)::integer - length(word) as start
    from (
        select *, unnest(string_split(phrase, ' ')) as word, generate_subscripts(string_split(phrase, ' '), 1) as word_number
        from phrases) as split
),

terms as (select *, regexp_extract(pattern, '^ ?[^ ]+ ?') as opening from {{ ref('stg_title_words') }}),

-- Terms are tried on each distinct word, which is far less work than trying them on each title.
openings as (
    select word, terms.* from (select distinct word from words) join terms on opening = word
    union all
    select word, terms.* from (select distinct word from words)
    join (from terms where opening not like ' % ') as terms on contains(word, opening) and word != opening
),

found as (
    select phrase, folded, pattern, kind, seniority, "function",
        start + instr(word, opening) - 1 + starts_with(pattern, ' ')::integer as first_letter,
        first_letter + length(folded) as past_last_letter,
        (length(folded), kind = 'alone', length(pattern), -first_letter, pattern) as strength
    from words
    join openings using (word)
    where substr(padded, start + instr(word, opening) - 1, length(pattern)) = pattern
        and (kind != 'alone' or contains(' and ' || phrase || ' and ', ' and ' || folded || ' and '))
)

select phrase, first_letter, folded, kind, seniority, "function"
from found
anti join found as rival
    on rival.phrase = found.phrase and rival.strength > found.strength
    and rival.first_letter < found.past_last_letter and found.first_letter < rival.past_last_letter
