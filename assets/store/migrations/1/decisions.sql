-- What a reviewer said. A withdrawn decision stays, as a record of who said what and when.
create table decisions (
    decision_id integer primary key autoincrement,
    kind text not null check (kind in ('people', 'scan', 'split')),
    is_same integer not null,
    source text not null,
    decided_by text not null,
    decided_at text not null,
    withdrawn_by text,
    withdrawn_at text
);

-- What it was said of: registrations and scans, which unlike people do not regroup between runs.
create table decision_sides (
    decision_id integer not null references decisions,
    side text not null check (side in ('left', 'right')),
    key integer not null,
    primary key (decision_id, key)
) without rowid;

create index decision_sides_by_key on decision_sides (key);
