-- The period that an officer has confirmed. It has one row at most. A cut-off is the first day of a month.
create table retention (
    months integer not null,
    confirmed_by text not null,
    confirmed_for text not null,  -- the cut-off whose removals they were shown
    applied_to text  -- the cut-off of the latest removal
);

-- Editions that are older than the period. They take no new rows, and their totals are final.
create table closed_editions (
    name text primary key,  -- show/edition, as it was when it closed
    size integer not null,  -- its rows, before any was removed
    facts text,  -- JSON: what its place among the show's editions is worked out from. Null if it had only scans
    totals text  -- JSON: its row of edition_attendance
) without rowid;

-- How the people who stay attended the closed editions, so that they are still returners when those folders have gone.
create table past_attendances (
    person_id text not null,
    name text not null references closed_editions,
    standing text not null,
    primary key (person_id, name)
) without rowid;

-- A CRM's file never closes, so each contact that was removed is known by one number, mixed from its id and date.
create table expired_contacts (
    mixed integer primary key
);

-- Of removed people whose refusal stood: the key that `refusals` has it under, and short hashes to know them again by.
create table expired_refusers (
    key integer primary key,
    given integer not null,
    surname integer not null,
    email integer not null,
    phone integer not null,
    company integer not null
);
