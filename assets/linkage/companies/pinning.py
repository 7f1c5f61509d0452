"""The values that the organiser pinned, put under this run's people."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

# Two people with a pin each may have become one. The later pin then holds.
_STANDING = """
create temp table standing_pins as
with redirected as (
    select p.* replace (coalesce(r.person_id, p.person_id) as person_id)
    from stored_pins p left join person_redirects r on r.old_person_id = p.person_id
)
from redirected semi join registration_people using (person_id)
qualify correction_id = max(correction_id) over (partition by person_id, field)
"""

# An employer that no registration names becomes a signature, and so a company, of its own. Its numbers are negative.
_EMPLOYERS = """
create temp table pinned_employers as
with pinned as (
    select *, -min(correction_id) over (partition by label) as own from standing_pins where label is not null
),
known as (
    select label, arg_max(signature, (name is null or domain is null, people, signature)) as signature
    from (select unnest([name, domain]) as label, name, domain, signature, people from signatures)
    semi join pinned using (label)
    group by all
)
select person_id, value, label, coalesce(signature, own) as signature from pinned left join known using (label);

insert into signatures by name
select distinct signature, signature as company, signature as code, label as name, 0 as people, 0 as registrations
from pinned_employers where signature < 0
"""


def place_pins(db: DuckDBPyConnection, pins: pa.Table) -> None:
    """Make `standing_pins`, and `pinned_employers` with the signature that each pinned employer stands for."""
    db.register("stored_pins", pins)
    db.execute(_STANDING)
    db.execute(_EMPLOYERS)
