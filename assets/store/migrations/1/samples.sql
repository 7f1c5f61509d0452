-- A random sample of pairs to label. `frame` is a checksum of the pairs that it was drawn from.
create table samples (
    sample_id integer primary key autoincrement,
    kind text not null check (kind in ('audit', 'compare')),
    frame text not null,
    drawn_at text not null,
    discarded_at text
);

-- A label's sampling weight is its stratum's population over the labels in that stratum.
create table sample_strata (
    sample_id integer not null references samples,
    stratum text not null,
    is_merged integer not null,
    population integer not null,
    mean_probability real not null,
    primary key (sample_id, stratum)
);

-- Pairs of registrations, which unlike people and scores do not change between runs. Asked in rowid order.
create table sample_pairs (
    sample_id integer not null references samples,
    stratum text not null,
    question_id integer not null,  -- made from the two keys, so a pair that is drawn again keeps its label
    left_key integer not null,
    right_key integer not null,
    unique (sample_id, question_id)
);
