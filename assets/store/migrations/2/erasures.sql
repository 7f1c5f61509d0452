-- One row for each time that people were erased. A published database says how many of these it reflects.
create table erasure_log (
    erasure_number integer primary key,
    erased_at text not null
);
