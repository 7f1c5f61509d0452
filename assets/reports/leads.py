"""An exhibitor's answer: what became of each scan, and how many of the people met belong to each segment."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.intake.consent import refusing_rows
from badgelink.assets.last_run import run_settings
from badgelink.assets.reports.discretion import SMALLEST_GROUP, Breakdown, breakdown
from badgelink.assets.reports.exhibitors import Exhibitor
from badgelink.assets.reports.lead_rows import lead_rows, scan_rows
from badgelink.assets.reports.segment_counts import SegmentCount, count_segment
from badgelink.assets.reports.segments import IN_SEGMENT, SENIOR_BUYERS, parameters_of, with_defaults
from badgelink.assets.settings import Segment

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
            partition by badge_id, scans.registration_id, given_key, surname_key, company_key, email, phone_key,
                person_id, match_probability
        ) as is_distinct
    from scans join scan_matches using (scan_key)
    where scans.show = $show and scans.edition = $edition and scans.exhibitor = $exhibitor
    window in_order as (order by {order})
""".format(order="scanned_at nulls last, source_file, source_line")

_EDITION_PROFILES = """
    create or replace temp table edition_profiles as
    select person_id, is_cancelled, attendee_type, job_title, buying_role, role_basis, seniority, carried
    from lead_profiles where "show" = $show and edition = $edition
"""

# The title on a scan is of this edition's time, so it comes after the registration's and before another edition's.
_OWN_PROFILES = """
    create or replace temp table own_profiles as
    with scanned as (
        select person_id, arg_min(job_title, place) as scan_title, arg_min(buying_role, place) as scan_role,
            arg_min(seniority, place) as scan_level
        from own_scans left join job_titles using (job_title) group by all
    )
    select lead_profiles.* replace ({})
    from lead_profiles left join scanned using (person_id)
    where "show" = $show and edition = $edition
        and person_id in (select person_id from own_candidates union all select person_id from own_scans)
""".format(
    ", ".join(
        f"if({is_used}, {scanned}, {value}) as {value}, if({is_used}, 'scan', {basis}) as {basis}"
        for value, basis, scanned in [
            ("job_title", "title_basis", "scan_title"),
            ("buying_role", "role_basis", "scan_role"),
            ("seniority", "seniority_basis", "scan_level"),
        ]
        for is_used in [f"{scanned} is not null and coalesce({basis} = 'other edition', true)"]
    )
)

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
        badge_id, times_scanned, best_probability,
        has_consent and best_probability >= {CONTACT_FLOOR} and person_id not in (from own_refusals) as may_contact
    from own_scans
    join own_profiles using (person_id)
    join (
        select person_id, count(*) as times_scanned, max(match_probability) as best_probability
        from own_scans group by all
    ) using (person_id)
    where outcome = 'matched'
"""

_CONTACTABLE_KEYS = """
    select min(registration_key) from registration_people semi join (from own_leads where may_contact)
    using (person_id, "show", edition) group by person_id
"""


@dataclass(frozen=True)
class Answer:
    exhibitor: Exhibitor
    outcomes: dict[str, int]
    segments: list[SegmentCount]  # senior buyers first
    contactable: int
    contactable_keys: list[int]  # a registration of each, at this edition
    by_seniority: Breakdown
    by_role: Breakdown
    top_companies: dict[str, int]  # by their senior buyers whose details are shared
    days: tuple[date, date] | None  # of the first scan and the last
    lead_rows: pa.Table
    scan_rows: pa.Table

    @property
    def withheld(self) -> int:
        """The matched people whose details are not shared."""
        return self.outcomes["matched"] - self.contactable

    @property
    def withholds_few(self) -> bool:
        """Whether they are so few that any figure beyond the totals would say what one of them registered."""
        return 0 < self.withheld < SMALLEST_GROUP

    def shares(self, count: SegmentCount) -> tuple[float, float] | None:
        """The segment's expected share of the matched people, and of all who registered. None for too small a group."""
        if count.not_met is None or not (met := self.outcomes["matched"]):
            return None
        members = count.confirmed + count.likely_among_undecided
        return members / met, (members + count.not_met.members) / (met + count.not_met.people)


def segments_of_run(db: DuckDBPyConnection) -> dict[str, Segment]:
    return with_defaults(run_settings(db).segments)


def answer_exhibitor(db: DuckDBPyConnection, exhibitor: Exhibitor, segments: Mapping[str, Segment]) -> Answer:
    edition = {"show": exhibitor.show, "edition": exhibitor.edition}
    db.execute(_OWN_SCANS, edition | {"exhibitor": exhibitor.name})
    db.execute(_OWN_CANDIDATES)
    db.execute(_EDITION_PROFILES, edition)
    db.execute(_OWN_PROFILES, edition)
    db.execute("create or replace temp table own_refusals as select unnest(?::varchar[])", [_refused_at_the_stand(db)])
    db.execute(_OWN_LEADS)
    companies = f"""(
        select min(name) over (partition by coalesce(company_key, lower(name))) as company
        from (select *, coalesce(company, contact_company) as name from own_leads)
        where may_contact and name is not null and {IN_SEGMENT}
    )"""
    [days] = db.execute("select min(scanned_at)::date, max(scanned_at)::date from own_scans").fetchall()
    return Answer(
        exhibitor=exhibitor,
        outcomes=dict.fromkeys(OUTCOMES, 0) | _tally(db, "outcome", "own_scans"),
        segments=[count_segment(db, name, segment) for name, segment in segments.items()],
        contactable=_tally(db, "may_contact", "own_leads").get(True, 0),
        contactable_keys=[key for (key,) in db.execute(_CONTACTABLE_KEYS).fetchall()],
        by_seniority=_breakdown(db, "seniority"),
        by_role=_breakdown(db, "buying_role"),
        top_companies=_tally(db, "company", companies, parameters_of(segments[SENIOR_BUYERS])),
        days=days if days[0] else None,
        lead_rows=lead_rows(db, segments),
        scan_rows=scan_rows(db),
    )


def _refused_at_the_stand(db: DuckDBPyConnection) -> list[str]:
    """The people whose refusal is in the exhibitor's own columns, where lead retrieval apps record one."""
    query = "select person_id, own_columns from own_scans where person_id is not null and own_columns is not null"
    if not (scans := db.execute(query).fetchall()):
        return []
    refuses = refusing_rows([json.loads(cells) for _, cells in scans], run_settings(db).consent)
    return [person_id for (person_id, _), is_refusal in zip(scans, refuses, strict=True) if is_refusal]


def _tally(db: DuckDBPyConnection, column: str, rows: str, parameters: dict | None = None) -> dict:
    """The ten commonest values, with their counts."""
    query = f"select {column}, count(*) from {rows} group by 1 order by 2 desc, 1 limit 10"
    return dict(db.execute(query, parameters).fetchall())


def _breakdown(db: DuckDBPyConnection, column: str) -> Breakdown:
    return breakdown(*(_tally(db, column, f"own_leads where {who}") for who in ("may_contact", "not may_contact")))
