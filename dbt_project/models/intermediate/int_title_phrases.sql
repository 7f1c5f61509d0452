-- One row per phrase of a title: what stands between commas, dashes or brackets, folded and with typos mended.
with phrases as (
    select job_title, unnest(phrases) as typed, generate_subscripts(phrases, 1) as phrase_number
    from (
        select job_title, regexp_split_to_array(replace(job_title, '@', ' at '), '[,;:|()\[\]–—，、（）]|\pZ-\pZ') as phrases
        from {{ ref('int_titles') }}
        where length(job_title) <= 300)  -- anything longer is prose, whose grand words say nothing
),

words as (
    select job_title, phrase_number, unnest(words) as word, generate_subscripts(words, 1) as word_number
    from (
        select *, string_split({{ fold('spaced') }}, ' ') as words
        from (select *, {{ spaced_title('typed') }} as spaced from phrases))
),

-- Only the long words that decide who is a senior buyer are mended. Shorter ones have too many innocent neighbours.
typos as (
    select word, min(folded) as meant
    from (select distinct word from words where word not in (select unnest(string_split(folded, ' ')) from {{ ref('stg_title_words') }}))
    join {{ ref('stg_title_words') }} on folded[1] = word[1] and abs(strlen(folded) - strlen(word)) <= 1
    where regexp_full_match(pattern, ' [a-z]{7,} ') and kind = 'plain' and (seniority != 'staff' or "function" = 'buying')
        and damerau_levenshtein(word, folded) = 1
    group by word
    having count(distinct (seniority, "function")) = 1
)

select job_title, phrase_number, string_agg(coalesce(meant, word), ' ' order by word_number) as phrase
from words
left join typos using (word)
group by job_title, phrase_number
