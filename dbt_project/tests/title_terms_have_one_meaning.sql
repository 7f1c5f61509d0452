select pattern from {{ ref('stg_title_words') }} group by pattern, kind = 'alone' having count(*) > 1
