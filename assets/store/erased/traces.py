"""Recognising an erased person's rows without keeping their details.

A trace is a salted hash of a few of a row's values. It has to outlive renumbering, another file format and later
releases, so it is made from the values as read, by rules that must never change, and not from the matching keys.
"""

import duckdb

# The words of the name in alphabetical order, so that one column or two, and "Last, First", give the same.
NAME = r"""array_to_string(list_sort(regexp_extract_all(
    strip_accents(lower(coalesce(full_name, concat_ws(' ', first_name, last_name)))), '[\pL\pM\pN]+'
)), ' ')"""

# A trace starts with two bytes of the name's hash, so that nearly every row is passed over after one hash.
BUCKET_BYTES = 2


def _plain(column: str) -> str:
    return rf"regexp_replace(strip_accents(lower(coalesce({column}, ''))), '[^\pL\pN]+', '', 'g')"


_ADDRESS = r"""regexp_extract(lower(email), '[^\s<>,;:"()@]+@[^\s<>,;:"()@]+\.[\pL\pN]+')"""
_EMAIL = f"if(regexp_matches({_ADDRESS}, '^$|^(no-?e?mail|no-?reply|none|unknown|keine)@'), null, {_ADDRESS})"
_PHONE = r"right(regexp_replace(phone, '\D+', '', 'g'), 8)"  # without the prefixes, which spreadsheets drop
_EMPLOYER = f"""t.show, edition, {_plain("company")}"""
_DETAILS = ", ".join(map(_plain, ("job_title", "city", "ltrim(badge_id, '0')", "particulars")))

# Each kind of trace: when a row has one, and what is hashed beside the name. Only an email or a phone
# recognises somebody in another edition, where the same name at the same company may be a namesake.
KINDS = {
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


def traceable(prefix: str = "") -> str:
    """SQL: registrations and scans in one shape. It is the same for the staged tables and, with `raw_`, intake's."""
    return " union all ".join(
        f"""select "show", edition, source_file, source_line, {NAME} as name, {_EMAIL} as email,
            phone, company, job_title, city, badge_id, {columns} from {prefix}{table}"""
        for table, columns in _OWN_COLUMNS.items()
    )


def define_hashes(db: duckdb.DuckDBPyConnection, salt: str) -> None:
    db.execute("set variable salt = ?", [salt])
    db.execute("create temp macro salted(text) as unhex(sha256(getvariable('salt') || text))")
    db.execute(f"create temp macro bucket(name) as salted(name)[:{BUCKET_BYTES}]")


def traces(rows: str) -> str:
    """SQL: every trace of every row of a query in the shape of `traceable`."""
    each = ", ".join(
        f"if({when}, bucket(name) || salted(concat_ws(chr(31), '{kind}', name, {values})), null) as \"{kind}\""
        for kind, (when, values) in KINDS.items()
    )
    return f"""
        unpivot (select source_file, source_line, {each} from ({rows}) t)
        on columns(* exclude (source_file, source_line)) into name kind value trace"""
