-- The registrations behind each row of a sheet, as JSON lists of keys. A sheet may come back many runs later.
create table sheet_questions (
    question text primary key,
    kind text not null,
    left_keys text not null,
    right_keys text not null
) without rowid;
