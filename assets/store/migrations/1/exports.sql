-- What the last changes file left a CRM knowing, to work out the next one from. Each row is one table, as Parquet.
create table last_export (
    name text primary key,
    parquet blob not null
);
