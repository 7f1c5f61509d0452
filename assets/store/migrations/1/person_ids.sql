-- Which registrations held which person id. A run writes proposed rows, and confirms them when it publishes.
create table id_claims (
    show text not null,
    edition text not null,
    is_proposed integer not null,
    hasher integer not null,  -- tells apart the hash functions that marks were made with
    claims blob not null,  -- little-endian 64-bit integers: registration key, marks, person number, and so on again
    primary key (show, edition, is_proposed)
);

-- Retired ids, as pairs of little-endian 64-bit integers: old person number, current person number.
create table id_redirects (
    is_proposed integer primary key,
    seal text not null,  -- a checksum of the assignment that these rows belong to
    redirects blob not null
);
