-- The seeds spell words as people do. Rules compare them with folded text, so they are folded too.
select distinct kind, {{ fold('word') }} as word, meaning
from (
    select kind, word, meaning from {{ ref('words') }}
    union all
    select kind, word, null from {{ ref('library_words') }}
)
