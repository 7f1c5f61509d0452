-- What the organiser said of companies, and the values that they pinned. A withdrawn one stays on record.
create table corrections (
    correction_id integer primary key autoincrement,
    kind text not null check (kind in ('join', 'part', 'pin')),
    labels text not null,  -- JSON: the normalised company names and the domains that it is about
    person_id text,  -- this and the next two are a pin's
    field text check (field in ('email', 'company', 'job_title')),
    value text,
    made_by text not null,
    made_at text not null,
    withdrawn_by text,
    withdrawn_at text
);
