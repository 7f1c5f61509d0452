"""Which rows an erasure takes: all that are the person's, and none that are a colleague's or a namesake's.

Leaves the temporary table `marked`, which lists them, and works out the hashes that will recognise them again.
"""

from collections import defaultdict

from duckdb import DuckDBPyConnection

from badgelink.assets.linkage.profile.contacts import ROLE_MAILBOXES
from badgelink.assets.store.erased.hashes import (
    ADDRESS,
    BORROWED,
    Hash,
    Place,
    address_clues,
    clues_of,
    define_clues,
    define_spellings,
    hashes_to_keep,
    hashes_to_seek,
    in_one_shape,
)

_PLACE = "source_file, source_line"
_KEYS = "company_key, concat_ws(' ', given_key, surname_key) as linked_name"

# Every row of the input, with what the last run made of it. `name` is the same in either order of its words.
_ROWS = f"""
create or replace temp table input_rows as
select *, array_to_string(list_sort(string_split(linked_name, ' ')), ' ') as name
from ({in_one_shape()}) join (
    select {_PLACE}, person_id, has_own_email, {_KEYS}, 'registered' as standing
    from registrations join registration_people using (registration_key)
    union all
    select {_PLACE}, person_id, false, {_KEYS}, status from scans join scan_matches using (scan_key)
) using ({_PLACE})
"""

# One row for each who is to be erased. A scan that is matched stands for its owner.
_SUBJECTS = """
create or replace temp table subjects as
select row_number() over (order by whose, scan_key) as subject, * from (
    select unnest($person_ids::varchar[]) as whose, null::bigint as scan_key
    union
    select if(status = 'matched', person_id, null), if(status = 'matched', null, scan_key) from scan_matches
    where scan_key in (select unnest($scan_keys::bigint[]))
)
"""

_CERTAIN = """
create or replace temp table certain_rows as
select input_rows.*, subject, whose from input_rows join subjects on key = scan_key
union all
select input_rows.*, subject, whose from input_rows join subjects on person_id = whose
where standing in ('registered', 'matched')
"""

# A doubtful scan goes too: to lose a lead is a smaller harm than to keep a name that had to be erased.
_THEIRS = """
create or replace temp table their_rows as
with scanned as (from input_rows anti join certain_rows using (key) where standing != 'registered'),
doubtful as (
    select key, subject from scanned join subjects on person_id = whose where standing = 'review'
    union all
    select s.key, subject from scanned s join certain_rows c using (address) where c.has_own_email or c.name = s.name
    union all
    select s.key, subject from scanned s join certain_rows using (name, company_key)
    where name != '' and s.standing != 'matched'
)
from certain_rows
union all
select scanned.*, subject, whose
from scanned join (select key, min(subject) as subject from doubtful group by key) using (key)
join subjects using (subject)
"""

# ann.lee@ is Ann Lee's even on the tickets that she booked for colleagues. info@ is not, nor is lee@ on Bo Lee's.
# Linking says whose a registration's address is. A scan's is the visitor's own if nobody else has it.
_OWN_ADDRESSES = rf"""
create or replace temp table own_addresses as
with words as (select distinct subject, unnest(string_split(name, ' ')) as word from certain_rows),
spellings as (
    select subject, word, word as spelt from words
    union select subject, a.word, unnest([b.word || a.word, b.word[1] || a.word])
    from words a join words b using (subject) where a.word != b.word
),
sharers as (from input_rows anti join their_rows using (key) semi join certain_rows using (address)),
own as (
    select address, whose from certain_rows where has_own_email
    union all
    select address, whose from certain_rows anti join sharers using (address)
    anti join (from certain_rows where standing = 'registered') using (address)
    where not regexp_matches(split_part(address, '@', 1), '{ROLE_MAILBOXES}')
    union all
    select address, whose
    from sharers s join (select distinct address, subject, whose from certain_rows) using (address)
    join spellings using (subject) anti join (from sharers where has_own_email) using (address)
    where length(word) > 1 and not list_contains(string_split(s.name, ' '), word)
        and list_contains(regexp_extract_all(split_part(address, '@', 1), '\pL+'), spelt)
)
select address, min(whose) as whose from own group by address
"""

_STAYING = "from input_rows anti join their_rows using (key)"
_BORROWERS = f"{_STAYING} semi join own_addresses using (address)"
_MARKED = f"""
create or replace temp table marked as
select {_PLACE}, key, whose, true as is_erased from their_rows
union all select {_PLACE}, key, whose, false from ({_STAYING}) join own_addresses using (address)
"""

# The name is also hashed as linking read it, without whatever that takes for an honorific or a credential.
_ERASED = "select * replace (names || [nullif(linked_name, '')] as names) from their_rows"
# A scan that arrives later may lack the email that the registration had.
_WITHOUT_EMAIL = f"select * replace (null::varchar as address) from ({_ERASED}) semi join certain_rows using (key)"


def mark_rows(db: DuckDBPyConnection, person_ids: list[str], scan_keys: list[int]) -> None:
    define_spellings(db)
    db.execute(_ROWS)
    db.execute(_SUBJECTS, {"person_ids": person_ids, "scan_keys": scan_keys})
    db.execute(_CERTAIN)
    db.execute(_THEIRS)
    db.execute(_OWN_ADDRESSES)
    db.execute(_MARKED)


def hashes_of_marked(db: DuckDBPyConnection, addresses: list[str], salt: str) -> set[Hash]:
    """The hashes that recognise the marked rows and these further addresses, less any that would catch other rows."""
    define_clues(db, salt)
    clues = [*clues_of(db, _ERASED), *(each for each in clues_of(db, _WITHOUT_EMAIL) if each.kind == "employer")]
    wanted = [(clue, hashes_to_keep(clue, salt)) for clue in clues]
    staying = f"{_STAYING} union all select * replace (null as address) from ({_BORROWERS})"
    others = clues_of(db, staying, [each for _, hashes in wanted for each in hashes])
    taken = {each for clue in others for each in hashes_to_seek(clue, salt, [clue.edition])}

    by_row: dict[Place, dict[str, set[Hash]]] = defaultdict(lambda: defaultdict(set))
    for clue, hashes in wanted:
        by_row[clue.place][clue.kind] |= hashes - taken
    # Renumbering may hand an id to a namesake, or to another row with no name, so there the id is a last resort.
    risky = f"select {_PLACE} from their_rows where name = '' or name in (select name {_STAYING})"
    for kinds in (by_row[place] for place in db.execute(risky).fetchall()):
        if kinds["email"] or kinds["details"]:
            del kinds["id"]
    kept = {each for kinds in by_row.values() for hashes in kinds.values() for each in hashes}

    for kind, rows in ((ADDRESS, "from their_rows semi join own_addresses using (address)"), (BORROWED, _BORROWERS)):
        emails = (clue._replace(kind=kind) for clue in clues_of(db, rows) if clue.kind == "email")
        kept |= {each for clue in emails for each in hashes_to_keep(clue, salt)}
    return kept | {each for clue in address_clues(db, addresses) for each in hashes_to_keep(clue, salt)}
