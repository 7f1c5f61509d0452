-- Salted hashes by which an erased person's rows are recognised. They add to `erased_traces`, which holds those of
-- version 1. The rules that made a hash are frozen, so other rules need another table.
create table erased_hashes (
    scope text not null,  -- the show/edition in which the hash counts, or '' for all
    bucket integer not null,  -- a short hash of the contact or id alone, to pass over nearly every row quickly
    hash blob not null,
    erased_on text not null,  -- the date of the latest erasure that made it
    primary key (scope, bucket, hash)
) without rowid;

-- For an erased person's rows that had left the input: all that was known of each, mixed into one number.
create table erased_marks (
    scope text not null,
    mixed integer not null,
    primary key (scope, mixed)
) without rowid;

-- New registrations of erased people that have no date, and that an officer has let in.
create table admissions (
    scope text not null,
    digest blob not null,  -- a salted hash of the row's name, address and company
    admitted_by text not null,
    admitted_at text not null,
    primary key (scope, digest)
) without rowid;

-- The hashes of version 1 have no dates. They count as made on the last day on which any of them can have been.
create table version_1_erased_on as select date('now') as erased_on;
