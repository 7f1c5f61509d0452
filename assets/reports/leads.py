"""An exhibitor's answer: what became of each scan, and how many of the people met belong to each segment."""

from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.reports.exhibitors import Exhibitor
from badgelink.assets.reports.segment_counts import SegmentCount, count_segment
from badgelink.assets.reports.segments import IN_SEGMENT, SENIOR_BUYERS, parameters_of, with_defaults
from badgelink.assets.settings import Segment, Settings

OUTCOMES = ("matched", "repeat", "in review", "unmatched")
# A lower merge cut-off may suit a head count, but must not hand out a stranger's address.
CONTACT_FLOOR = 0.99

_OWN_SCANS = """
    create or replace temp table own_scans as
    select
        scans.*,
        row_number() over in_order as place,
        if(status = 'matched', person_id, null) as person_id,
        match_probability,
        if(status = 'matched', first(scans.scan_id) over (partition by status, person_id order by {order}), null)
            as first_scan_id,
        case
            when status = 'matched' then if(first_scan_id = scans.scan_id, 'matched', 'repeat')
            when status = 'review' then 'in review'
            else 'unmatched'
        end as outcome,
        -- Scans that read alike are of one badge, so they are right or wrong together.
        scan_key = min(scan_key) over (
            partition by badge_id, given_key, surname_key, company_key, email, phone_key, person_id, match_probability
        ) as is_distinct
    from scans join scan_matches using (scan_key)
    where scans.show = $show and scans.edition = $edition and scans.exhibitor = $exhibitor
    window in_order as (order by {order})
""".format(order="scanned_at nulls last, source_file, source_line")

_OWN_PROFILES = """
    create or replace temp table own_profiles as from lead_profiles where "show" = $show and edition = $edition
"""

_OWN_CANDIDATES = """
    create or replace temp table own_candidates as
    select scan_key, registration_people.person_id, scan_candidates.match_probability
    from scan_candidates join registration_people using (registration_key)
    where scan_key in (select scan_key from own_scans where is_distinct)
"""

# Only a confirmed match is joined to a profile, so nothing about a doubtful scan's candidates can reach a file.
_OWN_LEADS = f"""
    create or replace temp table own_leads as
    select
        own_profiles.*, place, scan_id, concat_ws(' ', first_name, last_name) as scanned_name, company, company_key,
        times_scanned, best_probability, has_consent and best_probability >= {CONTACT_FLOOR} as may_contact
    from own_scans
    join own_profiles using (person_id)
    join (
        select person_id, count(*) as times_scanned, max(match_probability) as best_probability
        from own_scans group by all
    ) using (person_id)
    where outcome = 'matched'
"""

_STANDING_COLUMNS = {
    "buying_role": "Role",
    "role_basis": "Role from",
    "seniority": "Seniority",
    "seniority_basis": "Seniority from",
}
_CONTACT_COLUMNS = {
    "name": "Registered name",
    "company": "Registered company",
    "job_title": "Registered job title",
    "email": "Email",
    "phone": "Phone",
    "city": "City",
    "country": "Country",
}


@dataclass(frozen=True)
class Answer:
    exhibitor: Exhibitor
    outcomes: dict[str, int]
    segments: list[SegmentCount]  # senior buyers first
    contactable: int
    by_seniority: dict[str | None, int]
    by_role: dict[str | None, int]
    top_companies: dict[str, int]  # by their senior buyers, as the exhibitor's own file spells them
    lead_rows: pa.Table
    scan_rows: pa.Table


def segments_of_run(db: DuckDBPyConnection) -> dict[str, Segment]:
    [(settings,)] = db.execute("select settings from run_info").fetchall()
    return with_defaults(Settings.model_validate_json(settings).segments)


def answer_exhibitor(db: DuckDBPyConnection, exhibitor: Exhibitor, segments: Mapping[str, Segment]) -> Answer:
    edition = {"show": exhibitor.show, "edition": exhibitor.edition}
    db.execute(_OWN_SCANS, edition | {"exhibitor": exhibitor.name})
    db.execute(_OWN_PROFILES, edition)
    db.execute(_OWN_CANDIDATES)
    db.execute(_OWN_LEADS)
    companies = f"""(
        select min(company) over (partition by company_key) as company
        from own_leads where may_contact and company_key is not null and {IN_SEGMENT}
    )"""
    return Answer(
        exhibitor=exhibitor,
        outcomes=dict.fromkeys(OUTCOMES, 0) | _tally(db, "outcome", "own_scans"),
        segments=[count_segment(db, name, segment) for name, segment in segments.items()],
        contactable=_tally(db, "may_contact", "own_leads").get(True, 0),
        by_seniority=_tally(db, "seniority", "own_leads"),
        by_role=_tally(db, "buying_role", "own_leads"),
        top_companies=_tally(db, "company", companies, parameters_of(segments[SENIOR_BUYERS])),
        lead_rows=_lead_rows(db, segments),
        scan_rows=_scan_rows(db),
    )


def _tally(db: DuckDBPyConnection, column: str, rows: str, parameters: dict | None = None) -> dict:
    """The ten commonest values, with their counts."""
    query = f"select {column}, count(*) from {rows} group by 1 order by 2 desc, 1 limit 10"
    return dict(db.execute(query, parameters).fetchall())


def _lead_rows(db: DuckDBPyConnection, segments: Mapping[str, Segment]) -> pa.Table:
    contacts = ", ".join(f'if(may_contact, contact_{key}, null) as "{name}"' for key, name in _CONTACT_COLUMNS.items())
    standing = ", ".join(f'if(may_contact, {key}, null) as "{name}"' for key, name in _STANDING_COLUMNS.items())
    rows = db.sql(
        f"""
        select
            scan_id as "Scan ID", scanned_name as "Name", company as "Company", times_scanned as "Times scanned",
            {standing}, if(may_contact, 'yes', 'no') as "Details shared", {contacts}
        from own_leads order by place
        """
    ).to_arrow_table()
    answer = f"case {IN_SEGMENT} when true then 'yes' when false then 'no' else 'not known' end"
    membership = f"select if(may_contact, {answer}, null)"
    for index, (name, segment) in enumerate(segments.items(), start=3):
        column = db.sql(f"{membership} from own_leads order by place", params=parameters_of(segment)).to_arrow_table()[
            0
        ]
        rows = rows.add_column(index, f"Among {name}", column)
    return rows


def _scan_rows(db: DuckDBPyConnection) -> pa.Table:
    """Every scan, with nothing but what the exhibitor sent and what became of it."""
    return db.sql(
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
