"""Which rows an erasure takes: all that are the person's, and none that are a colleague's or a namesake's.

Leaves the temporary table `marked`, from which the scrubbed copy is made.
"""

from duckdb import DuckDBPyConnection

from badgelink.assets.store.erased.traces import define_hashes, traceable, traces

_PLACE = "source_file, source_line"

# Every row of the input, with what the last run made of it.
_ROWS = f"""
create or replace temp table input_rows as
from ({traceable()}) join (
    select {_PLACE}, registration_key as key, person_id, has_own_email, company_key, 'registered' as standing
    from registrations join registration_people using (registration_key)
    union all
    select {_PLACE}, scan_key, person_id, false, company_key, status from scans join scan_matches using (scan_key)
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
    select s.key from input_rows s join certain_rows c using (email) where c.has_own_email or c.name = s.name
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
_BORROWED = r"""
create or replace temp table borrowed_rows as
with words as (select unnest(string_split(name, ' ')) as word from certain_rows),
spellings as (
    select word, word as spelt from words
    union select a.word, unnest([b.word || a.word, b.word[1] || a.word]) from words a, words b where a.word != b.word
),
sharers as (
    from input_rows anti join their_rows using (key) semi join certain_rows using (email)
)
from sharers where exists (
    from spellings where length(word) > 1 and not list_contains(string_split(name, ' '), word)
        and list_contains(regexp_extract_all(split_part(email, '@', 1), '\pL+'), spelt)
)
"""

_MARKED = f"""
create or replace temp table marked as
select {_PLACE}, key, true as is_erased from their_rows union all select {_PLACE}, key, false from borrowed_rows
"""

# A scan that arrives later may lack the email or the name that the registration had.
_WITHOUT_EMAIL = "select * replace (null::varchar as email) from certain_rows"
_WITHOUT_NAME = "select * replace ('' as name) from certain_rows where has_own_email"
_OTHERS = "from input_rows anti join their_rows using (key) where name = '' or name in (select name from their_rows)"

_TRACES = f"""
with taken as (select trace from ({traces(_OTHERS)})),
own as (from ({traces("from their_rows")}) anti join taken using (trace) where kind != 'borrowed'),
-- Renumbering may hand their id to a namesake, so beside one the id is a last resort.
risky as (
    select own.* from own semi join (from own where kind = 'email') using ({_PLACE}) join their_rows using ({_PLACE})
    where kind = 'id' and name in (select name from ({_OTHERS}))
)
select trace from (from own except from risky)
union select trace from ({traces(_WITHOUT_EMAIL)}) anti join taken using (trace) where kind = 'employer'
union select trace from ({traces(_WITHOUT_NAME)}) anti join taken using (trace) where kind = 'email'
union select trace from ({traces("from borrowed_rows")}) where kind = 'borrowed'
"""


def mark_rows(db: DuckDBPyConnection, person_id: str | None, scan_key: int | None) -> None:
    db.execute(_ROWS)
    db.execute(_CERTAIN, {"person_id": person_id, "scan_key": scan_key})
    db.execute(_THEIRS, {"person_id": person_id})
    db.execute(_BORROWED)
    db.execute(_MARKED)


def traces_of_marked(db: DuckDBPyConnection, salt: str) -> list[bytes]:
    """The traces that recognise the marked rows, less any that a row which stays has too."""
    define_hashes(db, salt)
    return [trace for (trace,) in db.execute(_TRACES).fetchall()]
