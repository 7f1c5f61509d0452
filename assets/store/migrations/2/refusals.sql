-- Every refusal that has been read, by the key of its row. It stays when the row changes or leaves the input.
create table refusals (
    registration_key integer not null,
    purpose text not null check (purpose in ('sharing', 'marketing')),
    refusal_year integer not null,  -- the edition's, or a later one in which the person is known to have registered
    refused_at integer,  -- seconds since 1970, on the show's own clock
    is_unclear integer not null,  -- the row only withheld what was not understood, and may be put right
    primary key (registration_key, purpose)
) without rowid;
