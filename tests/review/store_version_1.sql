-- A store as version 1 wrote it, with invented contents. Never edit it: every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE decision_sides (
    decision_id integer not null references decisions,
    side text not null check (side in ('left', 'right')),
    key integer not null,
    primary key (decision_id, key)
) without rowid;
INSERT INTO "decision_sides" VALUES(1,'left',1);
INSERT INTO "decision_sides" VALUES(1,'left',2);
INSERT INTO "decision_sides" VALUES(1,'right',3);
INSERT INTO "decision_sides" VALUES(2,'left',1);
INSERT INTO "decision_sides" VALUES(2,'right',4);
INSERT INTO "decision_sides" VALUES(3,'right',3);
INSERT INTO "decision_sides" VALUES(3,'left',90);
INSERT INTO "decision_sides" VALUES(4,'left',5);
INSERT INTO "decision_sides" VALUES(4,'right',6);
INSERT INTO "decision_sides" VALUES(4,'right',7);
CREATE TABLE decisions (
    decision_id integer primary key autoincrement,
    kind text not null check (kind in ('people', 'scan', 'split')),
    is_same integer not null,
    source text not null,
    decided_by text not null,
    decided_at text not null,
    withdrawn_by text,
    withdrawn_at text
);
INSERT INTO "decisions" VALUES(1,'people',1,'page','Tester','2027-01-04T11:43:39+00:00',NULL,NULL);
INSERT INTO "decisions" VALUES(2,'people',0,'page','Tester','2027-01-04T11:43:39+00:00','Tester','2027-01-04T11:43:39+00:00');
INSERT INTO "decisions" VALUES(3,'scan',1,'page','Tester','2027-01-04T11:43:39+00:00',NULL,NULL);
INSERT INTO "decisions" VALUES(4,'split',0,'page','Tester','2027-01-04T11:43:39+00:00',NULL,NULL);
CREATE TABLE erased_traces (
    trace blob primary key
) without rowid;
INSERT INTO "erased_traces" VALUES(X'7472616365');
CREATE TABLE erasure_salt (
    salt text not null
);
INSERT INTO "erasure_salt" VALUES('1a5e9d842fddf7c00a61b5a748de38ae');
CREATE TABLE erasures (
    person_id text primary key,
    erased_at text not null
);
INSERT INTO "erasures" VALUES('P-ERASED','2027-01-04T11:43:39+00:00');
CREATE TABLE id_claims (
    show text not null,
    edition text not null,
    is_proposed integer not null,
    hasher integer not null,  -- tells apart the hash functions that marks were made with
    claims blob not null,  -- little-endian 64-bit integers: registration key, marks, person number, and so on again
    primary key (show, edition, is_proposed)
);
INSERT INTO "id_claims" VALUES('expo','2025',0,7,X'01000000000000000B00000000000000150000000000000002000000000000000C000000000000001500000000000000');
CREATE TABLE id_redirects (
    is_proposed integer primary key,
    seal text not null,  -- a checksum of the assignment that these rows belong to
    redirects blob not null
);
INSERT INTO "id_redirects" VALUES(0,'seal',X'14000000000000001500000000000000');
CREATE TABLE labels (
    label_id integer primary key autoincrement,
    question_id integer not null,
    is_same integer,
    labelled_by text not null,
    labelled_at text not null
);
INSERT INTO "labels" VALUES(1,63983963681318,1,'Tester','2027-01-04T11:43:39+00:00');
CREATE TABLE last_export (
    name text primary key,
    parquet blob not null
);
INSERT INTO "last_export" VALUES('holdings',X'504152311504151015144C15021500120000081C01000000000000001506150A150A5C150215001502151015041500121C180801000000000000001808010000000000000016002808010000000000000018080100000000000000111100000002010102001504151415184C150215001200000A2406000000502D4B4550541506150A150A5C150215001502151015041500121C36002806502D4B4550541806502D4B455054111100000002010102001504193C35001806736368656D61150400150425021810726567697374726174696F6E5F6B657900150C25021809706572736F6E5F696425004C1C0000001602191C192C26001C15041935000610191810726567697374726174696F6E5F6B65791502160216BE0116C201263826081C180801000000000000001808010000000000000016002808010000000000000018080100000000000000111100192C15041500150200150015101502003C29061926000200000026001C150C1935000610191809706572736F6E5F69641502160216920116960126FE0126CA011C36002806502D4B4550541806502D4B455054111100192C15041500150200150015101502003C160C19061926000200000016D0021602260816D80200191C180C4152524F573A736368656D61188C022F2F2F2F2F38414141414151414141414141414B41417741426741464141674143674141414141424241414D41414141434141494141414142414149414141414241414141414941414142494141414142414141414E442F2F2F384141414546454141414143414141414145414141414141414141416B41414142775A584A7A62323566615751414141414541415141424141414142414146414149414159414277414D4141414145414151414141414141414241684141414141734141414142414141414141414141415141414141636D566E61584E30636D4630615739755832746C6551414141414149414177414341414841416741414141414141414251414141414141414141413D001820706172717565742D6370702D6172726F772076657273696F6E2032372E302E30192C1C00001C0000006502000050415231');
CREATE TABLE revision (token text not null);
INSERT INTO "revision" VALUES('1A5FA59D465E728C');
CREATE TABLE sample_pairs (
    sample_id integer not null references samples,
    stratum text not null,
    question_id integer not null,  -- made from the two keys, so a pair that is drawn again keeps its label
    left_key integer not null,
    right_key integer not null,
    unique (sample_id, question_id)
);
INSERT INTO "sample_pairs" VALUES(1,'merged',63983963681318,1,2);
INSERT INTO "sample_pairs" VALUES(1,'merged',263929371279151,6,7);
CREATE TABLE sample_strata (
    sample_id integer not null references samples,
    stratum text not null,
    is_merged integer not null,
    population integer not null,
    mean_probability real not null,
    primary key (sample_id, stratum)
);
INSERT INTO "sample_strata" VALUES(1,'merged',1,40,0.99);
CREATE TABLE samples (
    sample_id integer primary key autoincrement,
    kind text not null check (kind in ('audit', 'compare')),
    frame text not null,
    drawn_at text not null,
    discarded_at text
);
INSERT INTO "samples" VALUES(1,'audit','frame','2027-01-04T11:43:39+00:00',NULL);
CREATE TABLE sheet_questions (
    question text primary key,
    kind text not null,
    left_keys text not null,
    right_keys text not null
) without rowid;
INSERT INTO "sheet_questions" VALUES('q1','people','[1, 2]','[8]');
CREATE INDEX decision_sides_by_key on decision_sides (key);
CREATE TRIGGER revise_on_decision_sides_insert after insert on decision_sides begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_decision_sides_update after update on decision_sides begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_decision_sides_delete after delete on decision_sides begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_decisions_insert after insert on decisions begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_decisions_update after update on decisions begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_decisions_delete after delete on decisions begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_erased_traces_insert after insert on erased_traces begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_erased_traces_update after update on erased_traces begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_erased_traces_delete after delete on erased_traces begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_erasure_salt_insert after insert on erasure_salt begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_erasure_salt_update after update on erasure_salt begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_erasure_salt_delete after delete on erasure_salt begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_erasures_insert after insert on erasures begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_erasures_update after update on erasures begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_erasures_delete after delete on erasures begin update revision set token = hex(randomblob(8)); end;
CREATE VIEW standing_labels as
select question_id, is_same from labels
where label_id in (select max(label_id) from labels group by question_id) and is_same is not null;
CREATE TRIGGER revise_on_labels_insert after insert on labels begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_labels_update after update on labels begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_labels_delete after delete on labels begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_sample_pairs_insert after insert on sample_pairs begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_sample_pairs_update after update on sample_pairs begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_sample_pairs_delete after delete on sample_pairs begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_sample_strata_insert after insert on sample_strata begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_sample_strata_update after update on sample_strata begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_sample_strata_delete after delete on sample_strata begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_samples_insert after insert on samples begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_samples_update after update on samples begin update revision set token = hex(randomblob(8)); end;
CREATE TRIGGER revise_on_samples_delete after delete on samples begin update revision set token = hex(randomblob(8)); end;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('decisions',4);
INSERT INTO "sqlite_sequence" VALUES('samples',1);
INSERT INTO "sqlite_sequence" VALUES('labels',1);
COMMIT;
PRAGMA user_version = 1;
