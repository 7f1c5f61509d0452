-- Every state of the store from which a database was published. An older backup lacks the latest.
create table published_states (
    state text primary key
) without rowid;
