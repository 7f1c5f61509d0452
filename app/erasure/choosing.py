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
    clues_of,
    define_clues,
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

_CERTAIN = """
create or replace temp table certain_rows as
from input_rows where key = $scan_key or person_id = $person_id and standing in ('registered', 'matched')
"""

# A doubtful scan goes too: to lose a lead is a smaller harm than to keep a name that had to be erased.
_THEIRS = """
create or replace temp table their_rows as
with bearing_their_details as (
    select s.key from input_rows s join certain_rows c using (address) where c.has_own_email or c.name = s.name
    union
    select s.key from input_rows s join certain_rows using (name, company_key)
    where name != '' and s.standing != 'matched'
)
from certain_rows
union
from input_rows
where standing != 'registered'
    and (person_id = $person_id and standing = 'review' or key in (from bearing_their_details))
"""

# ann.lee@ is Ann Lee's even on the tickets that she booked for colleagues. info@ is not, nor is lee@ on Bo Lee's.
# Linking says whose a registration's address is. A scan's is the visitor's own if nobody else has it.
_OWN_ADDRESSES = rf"""
create or replace temp table own_addresses as
with words as (select unnest(string_split(name, ' ')) as word from certain_rows),
spellings as (
    select word, word as spelt from words
    union select a.word, unnest([b.word || a.word, b.word[1] || a.word]) from words a, words b where a.word != b.word
),
sharers as (from input_rows anti join their_rows using (key) semi join certain_rows using (address))
select address from certain_rows where has_own_email
union
select address from certain_rows anti join sharers using (address)
where standing != 'registered' and not regexp_matches(split_part(address, '@', 1), '{ROLE_MAILBOXES}')
    and address not in (select address from certain_rows where standing = 'registered' and address is not null)
union
select address from sharers where not has_own_email and exists (
    from spellings where length(word) > 1 and not list_contains(string_split(name, ' '), word)
        and list_contains(regexp_extract_all(split_part(address, '@', 1), '\pL+'), spelt)
)
except select address from sharers where has_own_email and address not in (
    select address from certain_rows where has_own_email)
"""

_STAYING = "from input_rows anti join their_rows using (key)"
_BORROWERS = f"{_STAYING} semi join own_addresses using (address)"
_MARKED = f"""
create or replace temp table marked as
select {_PLACE}, edition, key, true as is_erased from their_rows
union all select {_PLACE}, edition, key, false from ({_BORROWERS})
"""

# The name is also hashed as linking read it, without whatever that takes for an honorific or a credential.
_ERASED = "select * replace (names || [nullif(linked_name, '')] as names) from their_rows"
# A scan that arrives later may lack the email that the registration had.
_WITHOUT_EMAIL = f"select * replace (null::varchar as address) from ({_ERASED}) semi join certain_rows using (key)"


def mark_rows(db: DuckDBPyConnection, person_id: str | None, scan_key: int | None) -> None:
    define_clues(db, salt="")
    db.execute(_ROWS)
    db.execute(_CERTAIN, {"person_id": person_id, "scan_key": scan_key})
    db.execute(_THEIRS, {"person_id": person_id})
    db.execute(_OWN_ADDRESSES)
    db.execute(_MARKED)


def hashes_of_marked(db: DuckDBPyConnection, salt: str) -> set[Hash]:
    """The hashes that recognise the marked rows, less any that would catch a row which stays."""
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
    return kept
