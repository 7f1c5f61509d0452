"""Recognising an erased person's rows without keeping their details.

A row has several clues: its address, its phone, its id and so on. Each is hashed with a salt and with the row's name.
The hashes have to outlive renumbering, another file format and later releases, so they are made from the values as
read, by rules that must never change, and not from the matching keys.
"""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.arrow import from_rows
from badgelink.assets.store.erased.names import kept_forms, sought_forms

EVERYWHERE = ""  # the scope of a hash that counts in every edition
Place = tuple[str, int]  # a file and a line


class Hash(NamedTuple):
    scope: str
    bucket: int
    digest: bytes


class Clue(NamedTuple):
    source_file: str
    source_line: int
    edition: str
    names: list[str]
    kind: str
    value: str
    bucket: int

    @property
    def place(self) -> Place:
        return self.source_file, self.source_line


# An address is the same with a plus tag, a space beside a dot and, at Gmail, with any dots. A phone is its last eight
# digits, without the prefixes that spreadsheets drop. A company is its first word. Times count to the minute.
_MACROS = r"""
create or replace temp macro plain(text) as
    regexp_replace(strip_accents(lower(coalesce(text, ''))), '[^\pL\pN]+', '', 'g');
create or replace temp macro first_address(cell) as
    if(regexp_full_match(cell, '[\w.-]+@[\w-]+\.[\w.-]*\w'), lower(cell),
    regexp_replace(regexp_extract(regexp_replace(lower(cell), '[\s\pZ]*([.@_])[\s\pZ]*', '\1', 'g'),
        '[^\s\pZ<>,;:"()@]+@[^\s\pZ<>,;:"()@]+\.[\pL\pN]+'), '(.)\+[^@]*@', '\1@'));
create or replace temp macro one_spelling(address) as case
    when regexp_matches(address, '^$|^(no-?e?mail|no-?reply|none|unknown|keine)@') then null
    when ends_with(address, '@gmail.com') or ends_with(address, '@googlemail.com')
        then replace(split_part(address, '@', 1), '.', '') || '@gmail.com'
    else address end;
"""
_PHONE = r"regexp_replace(phone, '(?i)[\pL#,;].*|\.0$|\D', '', 'g')"
_FIRM = r"regexp_extract(strip_accents(lower(coalesce(company, ''))), '^(?:the )?[^\pL\pN]*([\pL\pN]*)', 1)"
_OWN_COLUMNS = {
    "registrations": """false as is_scan, registration_key as key, registration_id as own_id, registered_at as time,
        case when extras is not null then array_to_string(extras, ' ') end as extras""",
    "scans": "true as is_scan, scan_key as key, scan_id as own_id, scanned_at as time, registration_id as extras",
}
_MINUTE = "epoch_us(time) // 60_000_000"
_HAS_DETAILS = "coalesce(badge_id, extras) is not null or time is not null or is_named and address is null"
_DETAILS = f"concat_ws('/', firm, plain(job_title), plain(city), plain(ltrim(badge_id, '0')), {_MINUTE}, plain(extras))"

# Each kind of clue, and its value where a row has one. Only an address or a phone recognises somebody in another
# edition, where the same name at the same company may be a namesake.
_EVERYWHERE = {
    "email": "address",
    "phone": "if(is_named and length(phone) >= 8, right(phone, 8), null)",
}
_IN_EDITION = {
    "employer": "if(is_named and address is null, firm, null)",
    "details": f"if({_HAS_DETAILS}, {_DETAILS}, null)",
    "time": f"if(is_named and {_MINUTE} % 1440 != 0, firm || '/' || {_MINUTE}, null)",
    "id": "firm || '/' || own_id",
}
_OF_ONE_ROW = {"time", "id"}  # these single a row out, so a slip in the name is no reason to let it in

# Two more kinds are hashed from the clue "email".
ADDRESS = "address"  # the person's own, which needs no name
BORROWED = "borrowed"  # somebody else's row, which stays but loses the erased person's address


# A clue's bucket is a hash of it without the name, by which nearly every row is passed over in SQL. It is short,
# or trying every phone number or company would find the erased one. Addresses are too many to try.
_BUCKET = """(md5_number(concat_ws('/', getvariable('salt'), kind, value))
    & if(kind = 'email', 4294967295, 65535)::uhugeint)::bigint * 8
    + list_position(['email', 'phone', 'employer', 'details', 'time', 'id'], kind)"""


def define_spellings(db: DuckDBPyConnection) -> None:
    """Give a connection the macros `plain`, `first_address` and `one_spelling`."""
    db.execute(_MACROS)


def define_clues(db: DuckDBPyConnection, salt: str) -> None:
    """Prepare a connection for `clues_of` and `address_clues`, with the warehouse's salt."""
    define_spellings(db)
    db.execute("set variable salt = ?", [salt])


def in_one_shape(prefix: str = "") -> str:
    """SQL: registrations and scans as `clues_of` reads them. The same for staged tables and, with `raw_`, intake's.

    The empty union gives the scans of release 0.1.0 a column that they lack.
    """
    return " union all ".join(
        f"""select * exclude (typed_address), one_spelling(typed_address) as address from (
            select "show" || '/' || edition as edition, source_file, source_line, {own},
                [coalesce(full_name, concat_ws(' ', first_name, last_name)), first_name || ' ' || last_name] as names,
                coalesce(full_name, first_name, last_name) is not null as is_named,
                first_address(email) as typed_address, {_PHONE} as phone, {_FIRM} as firm, job_title, city, badge_id
            from (from {prefix}{table} union all by name select null::varchar as registration_id where false))"""
        for table, own in _OWN_COLUMNS.items()
    )


def clues_of(
    db: DuckDBPyConnection,
    rows: str,
    among: Iterable[Hash] | None = None,
    names: Mapping[str, Collection[str]] | None = None,
) -> list[Clue]:
    """The clues of `rows`, which is SQL in the shape of `in_one_shape`.

    With `among`, only those that may match one of these hashes. `names` are those that each edition has had.
    """
    kinds, condition = _EVERYWHERE | _IN_EDITION, "true"
    if among is not None:
        editions: dict[str, set[str]] = {}
        for edition, scopes in (names or {}).items():
            for scope in scopes:
                editions.setdefault(scope, set()).add(edition)
        wanted = {(edition, each.bucket) for each in among for edition in editions.get(each.scope, [each.scope])}
        db.register("buckets", from_rows(wanted, pa.schema({"scope": pa.string(), "bucket": pa.int64()})))
        kinds = kinds if any(edition != EVERYWHERE for edition, _ in wanted) else _EVERYWHERE
        scope = f"if(kind in {tuple(_EVERYWHERE)}, '{EVERYWHERE}', edition)"
        condition = f"exists (from buckets b where b.bucket = clues.bucket and b.scope = {scope})"
    values = ", ".join(f'{value} as "{kind}"' for kind, value in kinds.items())
    query = f"""
        with clues as (
            select source_file, source_line, edition, names, kind, value, {_BUCKET} as bucket
            from (
                unpivot (select source_file, source_line, edition, names, {values} from ({rows}))
                on columns(* exclude (source_file, source_line, edition, names)) into name kind value value))
        from clues where {condition}"""
    return list(map(Clue._make, db.execute(query).fetchall()))


def address_clues(db: DuckDBPyConnection, addresses: list[str]) -> list[Clue]:
    """The clues of addresses that are on no row, each as somebody's own."""
    spelt = "select 'email' as kind, one_spelling(first_address(unnest)) as value from unnest(?::varchar[])"
    found = db.execute(f"select value, {_BUCKET} from ({spelt}) where value is not null", [addresses]).fetchall()
    return [Clue("", 0, EVERYWHERE, [], ADDRESS, value, bucket) for value, bucket in found]


def hashes_to_keep(clue: Clue, salt: str) -> set[Hash]:
    """What is stored of an erased row's clue."""
    forms = {form for name in clue.names if name is not None for form in kept_forms(name)}
    return _hashes(clue, salt, forms, [clue.edition])


def hashes_to_seek(clue: Clue, salt: str, editions: Iterable[str]) -> set[Hash]:
    """Those of which any one, if it is stored, recognises the clue's row. `editions` are the names of its edition."""
    forms = {form for name in clue.names if name is not None for form in sought_forms(name, clue.kind in _OF_ONE_ROW)}
    return _hashes(clue, salt, forms, editions)


def _hashes(clue: Clue, salt: str, forms: Iterable[str], editions: Iterable[str]) -> set[Hash]:
    texts = (f"{salt}\x1f{clue.kind}\x1f{clue.value}\x1f{form}" for form in ([""] if clue.kind == ADDRESS else forms))
    digests = [hashlib.sha256(text.encode()).digest()[:16] for text in texts]
    scopes = editions if clue.kind in _IN_EDITION else [EVERYWHERE]
    return {Hash(scope, clue.bucket, digest) for scope in scopes for digest in digests}
