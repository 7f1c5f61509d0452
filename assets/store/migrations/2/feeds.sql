-- What each feed's last changes file left its CRM knowing, to work out the next one from. A row is one table, as Parquet.
create table feeds (
    feed text not null,  -- 'name:' and its name, or 'folder:' and its path
    name text not null,
    parquet blob not null,
    primary key (feed, name)
);

-- Version 1 had one feed, and did not record which folder it went to.
insert into feeds select 'version 1', name, parquet from last_export;
drop table last_export;
