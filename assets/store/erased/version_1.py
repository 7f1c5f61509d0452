"""Matching the erasures of version 1 of the store, whose hashes it called traces.

A trace cannot be made again once its person is gone, so these rules must stay exactly as they are. Where one matches
a row, the filter learns today's coarser hashes from that row.
"""

from collections.abc import Collection, Mapping

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.arrow import from_rows
from badgelink.assets.linkage.profile.contacts import ROLE_MAILBOXES
from badgelink.assets.store.erased.hashes import ADDRESS, EVERYWHERE, Place

# The words of the name in alphabetical order, so that one column or two, and "Last, First", give the same.
_NAME = r"""array_to_string(list_sort(regexp_extract_all(
    strip_accents(lower(coalesce(full_name, concat_ws(' ', first_name, last_name)))), '[\pL\pM\pN]+'
)), ' ')"""

# A trace starts with two bytes of the name's hash, so that nearly every row is passed over after one hash.
_BUCKET_BYTES = 2


def _plain(column: str) -> str:
    return rf"regexp_replace(strip_accents(lower(coalesce({column}, ''))), '[^\pL\pN]+', '', 'g')"


_ADDRESS = r"""regexp_extract(lower(email), '[^\s<>,;:"()@]+@[^\s<>,;:"()@]+\.[\pL\pN]+')"""
_EMAIL = f"if(regexp_matches({_ADDRESS}, '^$|^(no-?e?mail|no-?reply|none|unknown|keine)@'), null, {_ADDRESS})"
_PHONE = r"right(regexp_replace(phone, '\D+', '', 'g'), 8)"  # without the prefixes, which spreadsheets drop
_EMPLOYER = f"""replace(scope, '/', chr(31)), {_plain("company")}"""
_DETAILS = ", ".join(map(_plain, ("job_title", "city", "ltrim(badge_id, '0')", "particulars")))

# Each kind of trace: when a row has one, and what is hashed beside the name. Only an email or a phone
# recognises somebody in another edition, where the same name at the same company may be a namesake.
_KINDS = {
    "email": ("email is not null", "email"),
    "phone": (f"name != '' and length({_PHONE}) = 8", _PHONE),
    "employer": ("name != '' and email is null", _EMPLOYER),
    "details": (
        "badge_id is not null or particulars != '' or name != '' and email is null",
        f"{_EMPLOYER}, {_DETAILS}",
    ),
    "id": ("true", f"{_EMPLOYER}, own_id"),
    # Marks somebody else's row, which stays but loses an address that spells the erased person's name.
    "borrowed": ("email is not null", "email"),
}

# Times count to the minute, which is all that a spreadsheet keeps.
_OWN_COLUMNS = {
    "registrations": """registration_id as own_id,
        concat(date_trunc('minute', registered_at), array_to_string(extras, ' ')) as particulars""",
    "scans": "exhibitor || '/' || scan_id as own_id, concat(date_trunc('minute', scanned_at)) as particulars",
}


def _traceable(prefix: str) -> str:
    """SQL: registrations and scans in one shape. It is the same for the staged tables and, with `raw_`, intake's."""
    return " union all ".join(
        f"""select "show" || '/' || edition as edition, source_file, source_line, {_NAME} as name, {_EMAIL} as email,
            phone, company, job_title, city, badge_id, {columns} from {prefix}{table}"""
        for table, columns in _OWN_COLUMNS.items()
    )


def matches(
    db: DuckDBPyConnection, traces: list[bytes], names: Mapping[str, Collection[str]], prefix: str
) -> list[tuple[Place, str, str]]:
    """Each row that a trace matches, with the trace's kind and scope. `names` are those that each edition has had.

    The connection's variable `salt` must be set.
    """
    if not traces:
        return []
    pairs = [(edition, scope) for edition, scopes in names.items() for scope in scopes]
    db.register("traces", pa.table({"trace": pa.array(traces, pa.binary())}))
    db.register("scopes", from_rows(pairs, pa.schema({"edition": pa.string(), "scope": pa.string()})))
    db.execute("create or replace temp macro salted(text) as unhex(sha256(getvariable('salt') || text))")
    db.execute(f"create or replace temp macro bucket(name) as salted(name)[:{_BUCKET_BYTES}]")
    each = ", ".join(
        f"if({when}, bucket(name) || salted(concat_ws(chr(31), '{kind}', name, {values})), null) as \"{kind}\""
        for kind, (when, values) in _KINDS.items()
    )
    # Of a person's own address a second trace was kept with no name, so the address is enough by itself.
    query = f"""
        with suspects as (
            from ({_traceable(prefix)}) join scopes using (edition)
            where bucket(name) in (select trace[:{_BUCKET_BYTES}] from traces)
        )
        select source_file, source_line, kind, if(kind in ('employer', 'details', 'id'), scope, '{EVERYWHERE}')
        from (
            unpivot (select source_file, source_line, scope, {each} from suspects)
            on columns(* exclude (source_file, source_line, scope)) into name kind value trace
        ) semi join traces using (trace)
        union all
        select source_file, source_line, '{ADDRESS}', '{EVERYWHERE}' from ({_traceable(prefix)})
        where salted(concat_ws(chr(31), 'email', '', email)) in (select trace[{_BUCKET_BYTES + 1}:] from traces)
            and not regexp_matches(split_part(email, '@', 1), '{ROLE_MAILBOXES}')"""
    return [((file, line), kind, scope) for file, line, kind, scope in db.execute(query).fetchall()]
