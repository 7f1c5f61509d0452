-- An erased person's id is kept, so that it is never issued again and a CRM can be told.
create table erasures (
    person_id text primary key,
    erased_at text not null
);

-- Salted hashes by which an erased person's rows are recognised when they arrive again.
create table erased_traces (
    trace blob primary key
) without rowid;

create table erasure_salt (
    salt text not null
);
