-- What a reviewer said. A withdrawn decision stays, as a record of who said what and when.
create table decisions (
    decision_id integer primary key autoincrement,
    kind text not null check (kind in ('people', 'scan', 'split')),
    verdict text not null check (verdict in ('same', 'different')),
    source text not null check (source in ('page', 'command', 'sheet')),
    decided_by text not null,
    decided_at text not null,
    withdrawn_by text,
    withdrawn_at text
);

-- What it means, said of registrations and scans: unlike people, they do not regroup between runs.
create table decision_links (
    decision_id integer not null references decisions,
    left_key integer not null,
    right_key integer not null,
    is_same integer not null,
    primary key (decision_id, left_key, right_key)
) without rowid;
