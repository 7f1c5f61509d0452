"""One segment's figures for one exhibitor. They are read from the `own_` tables that `leads` sets up."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from badgelink.assets.reports.headcount import Headcount, headcount
from badgelink.assets.reports.segments import IN_SEGMENT, RESTS_ON, definition, parameters_of
from badgelink.assets.settings import Segment

_CONFIRMED = f"""
    select
        count(*) filter (is_member),
        count(*) filter (is_member and is_declared and not is_derived),
        count(*) filter (is_member and is_declared and is_derived),
        count(*) filter (is_member and not is_declared),
        count(*) filter (is_member is null)
    from (
        select {IN_SEGMENT} as is_member, {RESTS_ON["declared"]} as is_declared, {RESTS_ON["job title"]} as is_derived
        from own_leads
    )
"""

# A buyer with no job title is senior as often as the edition's other buyers are.
_LIKELY_AMONG_UNDECIDED = f"""
    with known as (
        select buying_role, seniority, count(*) as people, count(*) filter ({IN_SEGMENT}) as members
        from own_profiles where buying_role is not null and seniority is not null and ({IN_SEGMENT}) is not null
        group by all
    ),
    undecided as (select place, buying_role, seniority from own_leads where ({IN_SEGMENT}) is null)
    select coalesce(sum(share), 0) from (
        select sum(members) / sum(people) as share
        from undecided join known
            on coalesce(undecided.buying_role = known.buying_role, true)
            and coalesce(undecided.seniority = known.seniority, true)
        group by place
    )
"""

_CANDIDATE_MEMBERS = f"""
    select scan_key, dense_rank() over (order by person_id) as person, match_probability
    from own_candidates join own_profiles using (person_id) where {IN_SEGMENT}
"""


@dataclass(frozen=True)
class SegmentCount:
    name: str
    definition: str
    estimate: Headcount
    confirmed: int
    on_declaration: int
    on_both: int
    on_job_title: int
    undecided: int  # matched people who said too little to be counted in or out
    likely_among_undecided: int


def count_segment(db: DuckDBPyConnection, name: str, segment: Segment) -> SegmentCount:
    parameters = parameters_of(segment)
    [(confirmed, on_declaration, on_both, on_job_title, undecided)] = db.execute(_CONFIRMED, parameters).fetchall()
    [(likely,)] = db.execute(_LIKELY_AMONG_UNDECIDED, parameters).fetchall()
    members = db.sql(_CANDIDATE_MEMBERS, params=parameters).to_arrow_table()
    estimate = headcount(*(column.to_numpy() for column in members.columns))
    return SegmentCount(
        name, definition(segment), estimate, confirmed, on_declaration, on_both, on_job_title, undecided, round(likely)
    )
