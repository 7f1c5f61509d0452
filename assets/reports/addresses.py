"""Who uses an email address, however it is spelt."""

from collections import defaultdict
from collections.abc import Collection

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.store.erased.hashes import define_spellings

# A scan that is matched counts as its owner. Any other counts as a visitor of its own, one for each name, unless the
# address is somebody's own or a registration has it under that name.
_USERS = """
with wanted as (select typed, one_spelling(first_address(typed)) as email_key from typed_addresses),
registered as (
    select typed, person_id, has_own_email, given_key, surname_key
    from wanted join registrations using (email_key) join registration_people using (registration_key)
    union all
    select typed, person_id, true, null, null  -- a pinned address
    from wanted join (from people where email_from is null) on one_spelling(email) = email_key
),
scanned as (
    select typed, scan_key, if(status = 'matched', person_id, null) as person_id, given_key, surname_key
    from wanted join scans using (email_key) join scan_matches using (scan_key)
),
known as (from registered union all by name select * exclude (scan_key) from scanned where person_id is not null),
strangers as (
    select typed, surname_key, min(scan_key) as scan_key from scanned s
    where person_id is null and not exists (
        from known k where k.typed = s.typed
            and (has_own_email or s.surname_key is null or (k.given_key, k.surname_key) = (s.given_key, s.surname_key))
    )
    group by typed, given_key, surname_key
    qualify surname_key is not null or count(*) over (partition by typed) = 1
)
select distinct typed, person_id, null as scan_key from known
union all select typed, null, scan_key from strangers
order by all
"""


def is_address(text: str) -> bool:
    return "@" in text


def users_of(db: DuckDBPyConnection, addresses: Collection[str]) -> dict[str, list[str | int]]:
    """For each address as given: the id of each person who uses it, and a scan's key for each who never registered."""
    found: dict[str, list[str | int]] = defaultdict(list)
    if addresses:
        define_spellings(db)
        db.register("typed_addresses", pa.table({"typed": list(addresses)}))
        for typed, person_id, scan_key in db.execute(_USERS).fetchall():
            found[typed].append(person_id or scan_key)
    return dict(found)
