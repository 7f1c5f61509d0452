"""The audience's tables, as queries on the marts. `export` writes them whole, and the page and workbook choose."""

from duckdb import DuckDBPyConnection

from badgelink.assets.warehouse import LOOKALIKES

SMALLEST_COMPANY = 3  # visitors; a company with fewer may be one person, under their own name

# A show is told up to its edition in focus: the one that was asked for, or else its latest.
_COVERED = """
create or replace temp table covered as
with ends as (
    select "show", max(position) as last from editions
    where "show" = coalesce($show, "show") and edition = coalesce($edition, edition) group by all
)
select editions.*, position = last as is_in_focus,
    position = if($edition is null, max(position) filter (has_check_ins) over (partition by "show"), last)
        as has_no_shows
from editions join ends using ("show") where position <= last
"""

_EDITIONS = """
with estimates as (
    pivot (select * exclude (counted) from audience_estimates)
    on measure in ('people', 'returning_people', 'visitors', 'returning_visitors')
    using first(expected) as expected, first(low) as low, first(high) as high
)
select counts.*, countries.name as host_country, final_totals is not null as is_closed,
    estimates.* exclude ("show", edition)
from edition_attendance as counts join covered using ("show", edition) left join estimates using ("show", edition)
left join countries on code = covered.host_country
order by "show", counts.position
"""

# An edition that the retention period has closed has lost people, so it has only its totals.
_COHORTS = """
select a.show, a.edition, first_edition, count(*) as visitors
from attendances as a
join covered as this using ("show", edition)
left join covered as first on first.show = a.show and first.edition = first_edition
where standing = 'visitor' and this.final_totals is null
group by all order by a.show, min(this.position), min(first.position)
"""

_PROFILES = """
with counts as (
    select "show", edition, position, grouping(seniority, buying_role, country_key) as level,
        coalesce(seniority, buying_role, country_key) as value, count(*) as visitors
    from attendances join covered using ("show", edition) join lead_profiles using ("show", edition, person_id)
    where standing = 'visitor' and final_totals is null
    group by "show", edition, position, grouping sets (seniority, buying_role, country_key)
)
select "show", edition, case level when 3 then 'seniority' when 5 then 'role' else 'country' end as trait,
    coalesce(countries.name, value) as value, visitors
from counts left join countries on code = value
order by "show", position, level, visitors desc, value
"""

_OVERLAP = """
select "show", other_show, visitors, shared_visitors from show_overlap semi join covered using ("show") order by all
"""

# Until a doubtful pair is decided, either one's refusal may be the other's.
_REFUSERS = f"""
own_refusals as (select person_id from people where not has_marketing_consent),
refusers as (from own_refusals union select other_id from {LOOKALIKES} semi join own_refusals using (person_id))"""

# A sole trader's company is that person, so one whose visitors all refuse marketing is left out.
_COMPANIES = f"""
with {_REFUSERS},
compared as (
    select this.show, this.edition as focus, previous.edition as previous_edition,
        unnest([this.edition, previous.edition]) as edition
    from covered as this left join (from covered where final_totals is null) as previous
        on previous.show = this.show and previous.edition = this.previous_edition
    where this.is_in_focus and this.final_totals is null
),
employees as (
    select "show", focus, previous_edition, edition, person_id, min(company_id) as company_id
    from registration_people
    join compared using ("show", edition)
    join registration_companies using (registration_key)
    semi join (from attendances where standing = 'visitor') using ("show", edition, person_id)
    group by all
),
counts as (
    select "show", focus, previous_edition, company_id, count(*) filter (edition = focus) as visitors,
        if(previous_edition is null, null, count(*) filter (edition != focus)) as previous_visitors
    from employees group by "show", focus, previous_edition, company_id
    having count(distinct person_id) >= {SMALLEST_COMPANY} or not bool_and(person_id in (from refusers))
)
select "show", focus as edition, company_id, name as company, visitors, previous_edition, previous_visitors,
    visitors - previous_visitors as change
from counts join companies using (company_id)
order by "show", visitors desc, previous_visitors desc, company_id
"""

# Whoever an exhibitor scanned was there, though the gate missed them, and must not be told that they were missed.
_ABSENT = """(
    from attendances anti join (from scan_matches where status = 'matched') using ("show", edition, person_id)
    where standing = 'no-show'
)"""
_LAPSED = f"""
select a.show, covered.edition, a.edition as last_visit, person_id
from attendances as a join covered on covered.show = a.show and previous_edition = a.edition and is_in_focus
anti join (from attendances anti join {_ABSENT} using ("show", edition, person_id)) as now
    on now.show = a.show and now.edition = covered.edition and now.person_id = a.person_id
where a.standing = 'visitor'
"""
_NO_SHOWS = f"""
select "show", edition, has_visited_before, person_id
from {_ABSENT} join covered using ("show", edition) where has_no_shows
"""
# Visitors at the latest edition of a show, who have never registered for the one in question.
_PROSPECTS = """
with latest as (select "show", arg_max(edition, position) as latest_edition from editions group by all),
histories as (
    select person_id, list(distinct "show") as known_at,
        list("show") filter (standing = 'visitor' and edition = latest_edition) as visited
    from attendances join latest using ("show") group by person_id
),
wanted as (select list(distinct "show" order by "show") as shows from covered)
select list_filter(shows, lambda name: not list_contains(known_at, name)) as prospect_for,
    list_sort(visited) as visitor_at, person_id
from histories, wanted where visited is not null and len(prospect_for) > 0
"""


def _with_details(chosen: str, order: str) -> str:
    return f"""
        with {_REFUSERS}
        select chosen.*, first_name, last_name, email, coalesce(e164_phone, phone) as phone, company, job_title,
            seniority, role, coalesce(country_name, country) as country, has_marketing_consent
        from ({chosen}) as chosen anti join refusers using (person_id) join people using (person_id)
        order by {order}"""


QUERIES = {
    "editions": _EDITIONS,
    "cohorts": _COHORTS,
    "profiles": _PROFILES,
    "overlap": _OVERLAP,
    "companies": _COMPANIES,
    "lapsed": _with_details(_LAPSED, '"show", person_id'),
    "no_shows": _with_details(_NO_SHOWS, '"show", person_id'),
    "prospects": _with_details(_PROSPECTS, "person_id"),
}


def cover(db: DuckDBPyConnection, show: str | None = None, edition: str | None = None) -> None:
    """Choose what `QUERIES` are about on this connection: the portfolio, a show, or a show up to one edition."""
    db.execute(_COVERED, {"show": show, "edition": edition})
