-- "Cannot tell" is an answer, with a null in `is_same`. An answer that is undone lets the one before it stand again.
alter table labels add column cannot_tell integer not null default 0;
alter table labels add column undone_at text;

drop view standing_labels;
create view standing_labels as
select label_id, question_id, labelled_by, labelled_at,
    case when cannot_tell then 'cannot tell' when is_same then 'same' else 'different' end as answer
from labels
where label_id in (select max(label_id) from labels where undone_at is null group by question_id)
    and (is_same is not null or cannot_tell);
