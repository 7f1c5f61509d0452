"""How often the intervals of `audience_estimates` hold the count that perfect linking would have given."""

from badgelink.assets.normalising import model_sql
from badgelink.assets.schemas.editions import PastAttendances
from badgelink.assets.schemas.tables import arrow_schema
from benchmarks.subjects import Subject, Table

_TRUE_PEOPLE = """
create temp table true_people as
select registration_key, true_person as person_id, has_own_email, has_own_phone
from registration_people join read_csv(?, all_varchar = true) using (registration_id)
"""
_COVERAGE = """
with true_counts as (
    unpivot (
        select "show", edition,
            count(distinct person_id) as people,
            count(distinct person_id) filter (standing = 'visitor') as visitors,
            count(*) filter (has_registered_before) as returning_people,
            count(*) filter (has_visited_before and standing = 'visitor') as returning_visitors
        from true_attendances group by rollup ("show", edition))
    on columns('people|visitors') into name measure value truth
)
select
    case when e.edition is null then 'of a show or the portfolio' when e.measure like 'returning%' then 'of returners'
        else 'of an edition' end,
    count(*), count_if(truth between low and high), sum(abs(counted - truth)), sum(abs(expected - truth))
from audience_estimates as e
join true_counts as t
    on t.measure = e.measure and t.show is not distinct from e.show and t.edition is not distinct from e.edition
where greatest(truth, counted) > 0
group by 1 order by 1
"""


def intervals(subject: Subject) -> Table:
    with subject.first_run[0].read() as db:
        db.execute(_TRUE_PEOPLE, [str(subject.folder / "truth" / "registrations.csv")])
        # It is not published, and is empty without a retention period.
        db.register("past_attendances", arrow_schema(PastAttendances.to_schema()).empty_table())
        attendances = model_sql("attendances").replace("registration_people", "true_people")
        db.execute(f"create temp table true_attendances as {attendances}")
        rows = db.execute(_COVERAGE).fetchall()
    return [("Counts", "intervals", "that hold the truth", "total error, counted", "total error, expected"), *rows]
