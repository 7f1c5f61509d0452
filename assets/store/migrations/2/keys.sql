-- Every key that an edition has given out, with hashes by which to know its row again.
create table key_ledgers (
    show text not null,
    edition text not null,
    former_names text not null,  -- JSON: each show/edition that these keys have been under
    aliases text not null,  -- JSON: those, and any other under which one of its rows was erased
    size integer not null,  -- how many rows were last loaded
    sketch blob not null,  -- a sample of those rows' hashes, to recognise the edition under another name
    entries blob not null,  -- Parquet
    primary key (show, edition)
);

-- Rows that got a new key, although each may be the row that had another.
create table key_doubts (
    former_key integer not null,
    key integer not null,
    is_probable integer not null,
    primary key (former_key, key)
) without rowid;

-- Keys that are in no ledger and may never be given out again, such as those of erased rows.
create table spent_keys (
    key integer primary key
);

-- Has a row until the keys that version 1 used have been entered in the ledgers, which SQL alone cannot do.
create table keys_to_adopt as select true as is_pending from id_claims where not is_proposed limit 1;
