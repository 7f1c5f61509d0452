"""Who inherits which id, when this run's people are not quite the last run's.

Each registration votes for the ids that it has a claim to. An id goes to the person with most of its votes, and a
person who inherits several keeps one: the rest redirect to it. Claims to a retired id are kept, so the id follows
its registrations, and returns to them when the merge is undone. Claims of registrations that left the input are
kept too, for the day they come back.

Reads `id_rows`, `id_claims`, `id_probable`, `id_retired` and `id_erased`.
Leaves `id_people`, `id_redirects` and `id_new_claims`.
"""

import duckdb

from badgelink.assets.store.identity.marks import part

ID_BITS = 48

HELD = """
create temp table id_held as
select c.claim, c.person, r.edition, r.registration_key, r.marks, r.cluster_key
from id_claims c join id_rows r using (registration_key)
"""

# A new key inherits the claims of one that has gone, if its row is probably the same or has the same name, email and
# company. The old claims stay too. Nothing is inherited where that would mix up two people, on either side.
INHERITED = f"""
insert into id_held
with vacated as (
    select c.*, coalesce(t.person, c.person) as holder
    from id_claims c anti join id_held using (claim) left join id_retired t on t.old_person = c.person
),
newcomers as (from id_rows anti join id_held using (registration_key)),
offers as (
    select v.person, holder, n.* from vacated v join id_probable p on p.former_key = v.registration_key
    join newcomers n on n.registration_key = p.key
    union
    select person, holder, n.* from (select distinct marks, person, holder from vacated) join newcomers n using (marks)
    where {part("marks", "email")} != 0
)
select null, person, edition, registration_key, marks, cluster_key from offers
window heir as (partition by registration_key), id as (partition by holder)
qualify min(holder) over heir = max(holder) over heir and min(cluster_key) over id = max(cluster_key) over id
"""

# The lowest standing wins: most votes, then the lowest key. Splits and merges break ties alike, so undoing a merge
# of equals gives each their old id.
HEIRS = """
create temp table id_heirs as
with votes as (
    select person, cluster_key, min(registration_key) - (count(*)::hugeint << 64) as standing from id_held group by all
),
heirs as (select person, arg_min(cluster_key, standing) as cluster_key, min(standing) as standing from votes group by 1)
select h.*, t.old_person is not null as was_retired from heirs h left join id_retired t on t.old_person = h.person
"""

KEPT = """
create temp table id_people as
with contested as (select cluster_key from id_heirs group by all having count(*) > 1)
select cluster_key, person from id_heirs anti join contested using (cluster_key)
union all
select cluster_key, arg_min(person, (was_retired, standing, person))
from id_heirs semi join contested using (cluster_key) group by all
"""

# A new id is a hash, not a count: a warehouse started afresh then gives no old id to somebody else.
# Hashed twice, because DuckDB mixes its last argument in so lightly that two equal draws would stay equal.
ISSUE = f"""
insert into id_people
with drawn as (
    select cluster_key, (min(hash(hash(registration_key, marks, $attempt))) >> {64 - ID_BITS})::bigint as person
    from id_rows anti join id_people using (cluster_key) group by all
),
free as (
    from drawn anti join id_claims using (person) anti join id_people using (person) anti join id_erased using (person)
    anti join id_retired t on t.old_person = drawn.person
)
select any_value(cluster_key), person from free group by person having count(*) = 1
"""

REDIRECTS = """
create temp table id_redirects as
with lost as (
    select h.person as old_person, p.person from id_heirs h join id_people p using (cluster_key)
    where h.person != p.person
)
from lost
union all
select t.old_person, coalesce(lost.person, t.person)
from id_retired t anti join id_heirs h on h.person = t.old_person left join lost on lost.old_person = t.person
"""

NEW_CLAIMS = """
create temp view id_new_claims as
select edition, registration_key, marks, person from id_rows join id_people using (cluster_key)
union all
select distinct edition, registration_key, marks, person
from id_held semi join id_redirects d on d.old_person = id_held.person
union all
select edition, registration_key, marks, person from id_claims anti join id_held using (claim)
"""


def settle(db: duckdb.DuckDBPyConnection) -> None:
    db.execute(HELD)
    if _number(db, "(select count(*) from id_claims) - (select count(*) from id_held)"):
        db.execute(INHERITED)
    db.execute(HEIRS)
    db.execute(KEPT)
    people = _number(db, "count(distinct cluster_key) from id_rows")
    attempt = 0
    while _number(db, "count(*) from id_people") < people:
        db.execute(ISSUE, {"attempt": attempt})
        attempt += 1
    db.execute(REDIRECTS)
    db.execute(NEW_CLAIMS)


def _number(db: duckdb.DuckDBPyConnection, selection: str) -> int:
    return int(db.execute(f"select {selection}").fetchall()[0][0])
