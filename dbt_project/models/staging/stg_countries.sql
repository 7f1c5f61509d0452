-- One row per folded name. A name that two countries share says nothing.
select {{ fold('name') }} as folded_name, min(code) as code
from (
    select code, unnest(string_split(names, '|')) as name from {{ ref('countries') }}
    union all
    select meaning, word from {{ ref('words') }} where kind = 'country'
)
group by folded_name
having count(distinct code) = 1
