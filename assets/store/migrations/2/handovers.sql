-- Each time that a lead file with somebody's contact details was written for an exhibitor.
create table handovers (
    registration_key integer not null,  -- one of the person's registrations for that edition
    show text not null,
    edition text not null,
    exhibitor text not null,
    given_at text not null,
    primary key (registration_key, show, edition, exhibitor, given_at)
) without rowid;
