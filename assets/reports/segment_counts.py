"""One segment's figures for one exhibitor. They are read from the `own_` tables that `leads` sets up."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from duckdb import DuckDBPyConnection

from badgelink.assets.reports.discretion import are_many
from badgelink.assets.reports.headcount import SURE, Headcount, headcount
from badgelink.assets.reports.likelihoods import Kind, Peers, Rate, rate_of
from badgelink.assets.reports.segments import IN_SEGMENT, SAID_ENOUGH, definition, parameters_of, rests_on
from badgelink.assets.settings import Segment

_KIND = "lower(attendee_type), buying_role, seniority"

_CONFIRMED = f"""
    select
        count(*),
        count(*) filter (is_member),
        count(*) filter (is_member and is_declared and not is_derived),
        count(*) filter (is_member and is_declared and is_derived),
        count(*) filter (is_member and not is_declared),
        count(*) filter (is_member and is_borrowed),
        count(*) filter (is_member and is_scanned)
    from (
        select
            {IN_SEGMENT} as is_member,
            {rests_on("declared")} as is_declared,
            {rests_on("other edition")} as is_borrowed,
            {rests_on("scan")} as is_scanned,
            {rests_on("job title")} or is_borrowed or is_scanned as is_derived
        from own_leads
    )
"""

_UNDECIDED = f"select {_KIND}, count(*) from own_leads where ({IN_SEGMENT}) is null group by all"

_EDITION = f"""
    select
        {_KIND}, role_basis = 'declared', {SAID_ENOUGH}, {IN_SEGMENT},
        count(*), count(*) filter (not is_cancelled and person_id not in (select person_id from own_leads))
    from edition_profiles group by all order by all
"""

_CANDIDATES = f"""
    select scan_key, dense_rank() over (order by person_id), match_probability, {IN_SEGMENT}, {_KIND}
    from own_candidates join own_profiles using (person_id) where ({IN_SEGMENT}) is not false order by all
"""


@dataclass(frozen=True)
class NotMet:
    """The edition's registered people whom the exhibitor did not scan."""

    people: int
    members: float  # expected


@dataclass(frozen=True)
class SegmentCount:
    name: str
    definition: str
    estimate: Headcount | None  # None where too little is known of the people met
    confirmed: int
    on_declaration: int
    on_both: int
    on_job_title: int
    on_other_edition: int  # of the last two, those whose title was given for another edition
    on_scan: int  # and those whose title is the one in the exhibitor's file
    undecided: int  # matched people who said too little to be counted in or out
    likely_among_undecided: float
    not_met: NotMet | None  # None where they are too few to speak of, or too little is known of them


def count_segment(db: DuckDBPyConnection, name: str, segment: Segment) -> SegmentCount:
    parameters = parameters_of(segment)
    [(matched, confirmed, *basis)] = db.execute(_CONFIRMED, parameters).fetchall()
    edition = [(Kind(*row[:3]), *row[3:]) for row in db.execute(_EDITION, parameters).fetchall()]
    peers = [
        Peers(kind, is_declared, people, people if is_member else 0)
        for kind, is_declared, said_enough, is_member, people, _ in edition
        if said_enough
    ]
    rate = cache(partial(rate_of, everyone=peers))
    undecided = [(rate(Kind(*kind)), people) for *kind, people in db.execute(_UNDECIDED, parameters).fetchall()]
    estimate = _estimate(db.execute(_CANDIDATES, parameters).fetchall(), rate)
    is_unknowable = _are_mostly_unmeasured(undecided, matched) or not (matched or estimate.high)

    others = [(kind, is_member, people) for kind, _, _, is_member, _, people in edition]
    unsure = [(rate(kind), people) for kind, is_member, people in others if is_member is None]
    inside, outside = (sum(people for _, is_member, people in others if is_member is said) for said in (True, False))
    not_met = NotMet(sum(people for *_, people in others), inside + _likely(unsure))
    is_comparable = are_many(inside, outside) and not (is_unknowable or _are_mostly_unmeasured(unsure, not_met.people))
    return SegmentCount(
        name,
        definition(segment),
        None if is_unknowable else estimate,
        confirmed,
        *basis,
        undecided=sum(people for _, people in undecided),  # type: ignore[misc]
        likely_among_undecided=_likely(undecided),
        not_met=not_met if is_comparable else None,
    )


def _estimate(candidates: list[tuple], rate: Callable[[Kind], Rate]) -> Headcount:
    kinds: dict[Kind, int] = {}
    groups = [SURE if row[3] else kinds.setdefault(Kind(*row[4:]), len(kinds)) for row in candidates]
    scans, people, probabilities = (np.array([row[column] for row in candidates]) for column in range(3))
    return headcount(scans, people, probabilities, np.array(groups), [rate(kind) for kind in kinds])


def _likely(groups: list[tuple[Rate, int]]) -> float:
    return sum(rate.mean * people for rate, people in groups)


def _are_mostly_unmeasured(groups: list[tuple[Rate, int]], total: int) -> bool:
    """Whether there is nobody to go by for so many people that an expected value would only be a guess."""
    return 4 * sum(people for rate, people in groups if not rate.is_measured) > total
