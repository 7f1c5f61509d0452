-- The people as the last changes file left them, to work out the next one from.
create table last_export (
    exported_at text not null,
    holdings blob not null  -- Parquet: registration_key, person_id
);
