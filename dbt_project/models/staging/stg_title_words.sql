-- Two languages can spell a term alike, and then agree on its meaning: tests/title_terms_have_one_meaning.sql.
select distinct folded, {{ term_pattern('term', 'folded') }} as pattern, kind, seniority, "function"
from (
    select *, {{ fold('spaced') }} as folded
    from (select *, {{ spaced_title('term') }} as spaced from {{ ref('title_words') }}))
