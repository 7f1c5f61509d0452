"""The rows of an exhibitor's workbook, from the `own_` tables that `leads` sets up."""

import json
from collections.abc import Mapping, Sequence

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.reports.segments import IN_SEGMENT, parameters_of
from badgelink.assets.settings import Segment

# All of these come from a registration, so a row has them only where the person's details may be shared.
_STANDING = {
    "buying_role": "Role",
    "role_basis": "Role from",
    "seniority": "Seniority",
    "seniority_basis": "Seniority from",
}
_CONTACT = {
    "contact_name": "Registered name",
    "contact_company": "Registered company",
    "contact_job_title": "Registered job title",
    "contact_email": "Email",
    "contact_phone": "Phone",
    "contact_city": "City",
    "contact_country": "Country",
}
_IF_SENT = {"registration_id": "Registration ID", "city": "City", "postcode": "Postcode", "country": "Country"}


def lead_rows(db: DuckDBPyConnection, segments: Mapping[str, Segment]) -> pa.Table:
    """One row for each matched person, with the exhibitor's own cells from all their scans."""
    rows = db.sql(
        f"""
        select
            scan_id as "Scan ID", scanned_name as "Name", company as "Company", badge_id as "Badge",
            times_scanned as "Times scanned", {_if_shared(_STANDING)},
            if(may_contact, 'yes', 'no') as "Details shared", {_if_shared(_CONTACT)}
        from own_leads order by place
        """
    ).to_arrow_table()
    answer = f"case {IN_SEGMENT} when true then 'yes' when false then 'no' else 'not known' end"
    membership = f"select if(may_contact, {answer}, null) from own_leads order by place"
    for index, (name, segment) in enumerate(segments.items(), start=3):
        column = db.sql(membership, params=parameters_of(segment)).to_arrow_table()[0]
        rows = rows.add_column(index, f"Among {name}", column)
    own = "select list(own_columns order by place) from own_scans where person_id is not null group by person_id"
    return _with_own_columns(rows, [scans for (scans,) in db.execute(f"{own} order by min(place)").fetchall()])


def scan_rows(db: DuckDBPyConnection) -> pa.Table:
    """Every scan, with nothing but what the exhibitor sent and what became of it."""
    rows = db.sql(
        """
        select
            scan_id as "Scan ID", source_line as "Line", scanned_at as "Scanned at", badge_id as "Badge",
            concat_ws(' ', first_name, last_name) as "Name", company as "Company", job_title as "Job title",
            email as "Email", phone as "Phone", outcome as "Outcome",
            if(outcome = 'repeat', first_scan_id, null) as "Repeat of",
            if(outcome = 'unmatched', null, floor(match_probability * 1000) / 1000) as "Match probability"
        from own_scans order by place
        """
    ).to_arrow_table()
    rest = db.sql(f"select {', '.join(_IF_SENT)}, own_columns from own_scans order by place").to_arrow_table()
    for name, heading in _IF_SENT.items():
        if rest[name].null_count < len(rest):
            rows = rows.append_column(heading, rest[name])
    return _with_own_columns(rows, [[cells] for cells in rest["own_columns"].to_pylist()])


def _if_shared(headings: Mapping[str, str]) -> str:
    return ", ".join(f'if(may_contact, {name}, null) as "{heading}"' for name, heading in headings.items())


def _with_own_columns(rows: pa.Table, scans: Sequence[Sequence[str | None]]) -> pa.Table:
    """`scans` has, for each row, the own_columns of the scans behind it."""
    cells = [[json.loads(each) for each in row if each] for row in scans]
    for heading in dict.fromkeys(heading for row in cells for scan in row for heading in scan):
        values = ["; ".join(dict.fromkeys(scan[heading] for scan in row if heading in scan)) or None for row in cells]
        name = f"{heading} (yours)" if heading in rows.column_names else heading
        rows = rows.append_column(name, pa.array(values, pa.string()))
    return rows
