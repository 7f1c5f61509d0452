"""Who is past the retention period, by a published database. Every doubt about a date counts as the later reading."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from badgelink.assets.store.retention.period import Period
from badgelink.assets.text import counted

_MOST_REMOVED = 0.5  # of all people. More looks like a wrong clock, or the latest editions gone

# Only a check-in or a scan shows that an edition has been held. Without one it may be as late as its year's last day,
# and 2024-25 may be in 2025. The usual time of its rows guards against a slip in the folder's name.
_PAST_EDITIONS = """
create or replace temp table past_editions as
with times as (
    select "show", edition, registered_at, checked_in_at as came_at from registrations where not is_contact
    union all select "show", edition, null, scanned_at from scans
),
dated as (select *, edition[:4]::integer as named_year from times),
ends as (
    select "show", edition,
        named_year + ((named_year + 1)::varchar in (edition[6:9], edition[:2] || edition[6:7]))::integer as last_year,
        max(came_at) filter (year(came_at) - named_year in (0, 1)) as last_came_at,
        greatest(quantile_disc(registered_at, 0.9), quantile_disc(came_at, 0.9)) as usual_time
    from dated group by "show", edition, named_year
)
select "show", edition from ends
where greatest(coalesce(last_came_at, make_date(last_year, 12, 31)), usual_time) < $cutoff
"""

# A date in the future is a slip, and says nothing. A contact with no date may be today's. A contact's refusal is as
# recent as its file, which is no sign of the person. It keeps only one that holds for another owner of its address.
_EXPIRED_PEOPLE = """
create or replace temp table expired_people as
with owned as (
    from registrations
    join (select registration_key, person_id, has_own_email from registration_people) using (registration_key)
),
refusing as (
    select registration_key, true as is_refusing from owned as contact
    where is_contact and not (has_consent and has_marketing_consent) and not exists (
        from owned where email_key = contact.email_key and has_own_email and person_id != contact.person_id)
),
rows as (
    select person_id, is_contact, has_own_email, email_key, past.edition is not null as is_past,
        if(is_refusing, null, answered_at) as said_at,
        list_max(list_filter([registered_at, said_at, checked_in_at], lambda t: t < current_date + 2)) as last_at
    from owned left join refusing using (registration_key) left join past_editions as past using ("show", edition)
),
scanned_lately as (select email_key from scans anti join past_editions using ("show", edition))
select person_id from rows group by person_id
having bool_and(if(is_contact, last_at < $cutoff, is_past and coalesce(last_at < $cutoff, true)) is true)
    and not bool_or((has_own_email and email_key in (from scanned_lately)) is true)
"""

# An old scan stays only with somebody who stays, and whose it surely is.
_MARKED = """
create or replace temp table marked as
select registration_key as key, true as is_erased, false as is_scan
from registration_people semi join expired_people using (person_id)
union all
select scan_key, true, true from scan_matches semi join past_editions using ("show", edition)
where status != 'matched' or person_id in (from expired_people)
"""

_COUNTS = """
select (select count(*) from expired_people), (select count(*) from people),
    (select count(*) from marked where is_scan),
    (select coalesce(list("show" || '/' || edition order by edition, "show"), []) from past_editions)
"""


@dataclass(frozen=True)
class Due:
    period: Period
    people: int
    people_held: int
    scans: int
    editions: list[str]  # that ended before the cut-off

    @property
    def needs_confirming(self) -> bool:
        is_sweeping = self.people > _MOST_REMOVED * self.people_held and not self.period.is_just_confirmed
        return not self.period.is_confirmed or is_sweeping

    @property
    def request(self) -> str:
        return f"{self} Nothing is removed until `badgelink erase --retention` confirms that."

    def __str__(self) -> str:
        return (
            f"A retention period of {self.period.months} months removes the {self.people:,} of "
            f"{counted(self.people_held, 'person', 'people')} who were last seen before {self.period.cutoff}, "
            f"and {counted(self.scans, 'scan')}."
        )


def find_due(db: DuckDBPyConnection, period: Period) -> Due:
    """Leaves in `db` the temporary tables `past_editions`, `expired_people`, and `marked` of the rows that go."""
    for query in (_PAST_EDITIONS, _EXPIRED_PEOPLE):
        db.execute(query, {"cutoff": period.cutoff})
    db.execute(_MARKED)
    return Due(period, *db.execute(_COUNTS).fetchall()[0])
