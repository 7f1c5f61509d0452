-- Every answer given about a sampled pair. The latest stands, and a null takes the one before it back.
create table labels (
    label_id integer primary key autoincrement,
    question_id integer not null,
    is_same integer,
    labelled_by text not null,
    labelled_at text not null
);

create view standing_labels as
select question_id, is_same from labels
where label_id in (select max(label_id) from labels group by question_id) and is_same is not null;
