"""Pairing rows with the entries that version 1 left with nothing but their claims' marks."""

import pyarrow as pa

from badgelink.assets.store.identity.marks import MARKS, part
from badgelink.assets.store.keys.matching import Matches
from badgelink.assets.store.person_ids import UNKNOWN_MARKS
from badgelink.assets.warehouse import connect

# Those marks were made from rows as release 0.1.0 staged them. This is near enough: a name that it would have split
# otherwise is still known by its id, email and company.
_STAGED = r"""
select first_key, position, company, full_name is not null as is_one_column,
    nullif(regexp_extract(lower(email), '[^\s<>,;:"()@]+@[^\s<>,;:"()@]+\.[\pL\pN]+'), '') as email,
    coalesce(first_name, nullif(if(contains(full_name, ','), trim(split_part(full_name, ',', 2)),
        regexp_extract(full_name, '^(\S+)\s', 1)), '')) as first_name,
    coalesce(last_name, if(contains(full_name, ','), trim(split_part(full_name, ',', 1)),
        regexp_replace(full_name, '^\S+\s+', ''))) as last_name
from registrations
"""


def _same(*names: str) -> str:
    return " and ".join(f"{part('o.marks', name)} = {part('n.marks', name)}" for name in names)


_HAS_EMAIL = f"{part('o.marks', 'email')} != 0"
_SAME_NAME = _same("given", "surname")
_HALF_NAME = f"({_same('given')} or {_same('surname')})"

# In order of trust. Each pairs a row with an entry if neither has another partner by the same rule.
_RULES = (
    "o.marks = n.marks and o.key = n.first_key",
    "o.marks = n.marks",
    f"{_SAME_NAME} and {_same('email')} and {_HAS_EMAIL}",
    f"o.key = n.first_key and {_SAME_NAME} and {_same('company')}",
    f"o.key = n.first_key and {_same('email', 'company')} and {_HAS_EMAIL} and {_HALF_NAME} and n.is_one_column",
    f"o.key = n.first_key and o.marks = {UNKNOWN_MARKS}",  # hashed by another release of DuckDB: only the id is left
)
_PROBABLE = (
    f"{_SAME_NAME} and {_same('company')}",
    f"o.key = n.first_key and ({_SAME_NAME} or {_same('email', 'initial')} and {_HAS_EMAIL} and {_HALF_NAME})",
)


def match_by_claims(entries: pa.Table, registrations: pa.Table) -> Matches:
    """`registrations` are raw rows, numbered by `position`, each with version 1's key for it as `first_key`."""
    with connect() as db:
        db.register("entries", entries)
        db.register("registrations", registrations)
        db.execute(f"""
            create table paired (position bigint, key bigint);
            create table new as select position, first_key, {MARKS} as marks, is_one_column from ({_STAGED});
            create view o as select key, claim_marks as marks from entries anti join paired using (key);
            create view n as from new anti join paired using (position)""")
        for rule in _RULES:
            db.execute(f"""
                insert into paired select position, key from o join n on {rule}
                qualify count(*) over (partition by position) = 1 and count(*) over (partition by key) = 1""")
        doubts = " union ".join(
            f"select key as former_key, position, true as is_probable from o join n on {rule}" for rule in _PROBABLE
        )
        return Matches(db.sql("from paired").to_arrow_table(), db.sql(doubts).to_arrow_table())
