-- One row, which triggers rewrite whenever something that a run reads from the store changes.
create table revision (token text not null);
insert into revision values ('');
