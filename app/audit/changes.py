"""What a change did: the pairs that crossed the merge cut-off between two warehouses, and what moved each.

More merges look like progress, and are often one fact counted twice. Only labels can say which.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.app.audit.drawing import Frame, Plan
from badgelink.app.audit.sheet import FULL_ID
from badgelink.assets.linkage.model.bits import PER_BIT, hundredths, log_odds
from badgelink.assets.reports.precision.measures import as_table
from badgelink.assets.store.labels import Question

NEW, UNDONE = "new merge", "merge undone"
PLANS = (Plan(NEW, 60, "is_merged"), Plan(UNDONE, 30, "true"))
SAMPLE_SIZE = sum(plan.share for plan in PLANS)
OTHER_TERMS = {"prior_bits": "the prior", "rival_bits": "rival candidates"}

# Two warehouses that were built apart may have given one key to two people, if ids were renumbered in between.
SHARED = """
select registration_key, person_id
from registration_people join registrations as earlier using (registration_key) join later using (registration_key)
where lower(earlier.last_name) is not distinct from lower(later.last_name) or earlier.email = later.email
"""
IS_SHARED = "registration_key in (select registration_key from shared)"
# One merge for each two people whom the other warehouse keeps apart, however many of their pairs were joined.
MERGED_ONLY_HERE = """
select left_key, right_key, match_probability
from merges
join elsewhere as l on l.registration_key = left_key
join elsewhere as r on r.registration_key = right_key
where step <> 'decision' and l.person_id <> r.person_id
qualify 1 = row_number() over (
    partition by least(l.person_id, r.person_id), greatest(l.person_id, r.person_id)
    order by match_probability desc, left_key, right_key
)
"""
# Groups grow differently in the two warehouses, so where a pair has no score of its own, its two people's stands in.
SCORES = """
with placed as (
    select position, least(left_key, right_key) as low, greatest(left_key, right_key) as high,
        l.person_id as left_person, r.person_id as right_person
    from wanted
    join registration_people as l on l.registration_key = left_key
    join registration_people as r on r.registration_key = right_key
), links as (
    select pair_id, left_key, right_key from merges union select pair_id, left_key, right_key from scored_pairs
), found as (
    select position, pair_id, true as is_own
    from placed join links on low = least(left_key, right_key) and high = greatest(left_key, right_key)
    union all
    select position, pair_id, false
    from scored_pairs
    join registration_people as l on l.registration_key = left_key
    join registration_people as r on r.registration_key = right_key
    join placed on least(left_person, right_person) = least(l.person_id, r.person_id)
        and greatest(left_person, right_person) = greatest(l.person_id, r.person_id)
    where left_person <> right_person
), best as (
    select position, outcome, match_probability, columns('_bits$')::double
    from found join scored_pairs using (pair_id)
    qualify 1 = row_number() over (
        partition by position order by outcome = 'superseded', is_own desc, match_probability desc, pair_id
    )
)
select left_person = right_person as is_merged, best.* exclude (position, match_bits)
from wanted left join placed using (position) left join best using (position)
order by wanted.position
"""
NAMED = f"""
select change, label, {FULL_ID.format("l")} as left_id, {FULL_ID.format("r")} as right_id,
    was_merged, probability_before, is_merged, probability_after, moved_by, moved_bits
from changes
join registrations as l on l.registration_key = left_key
join registrations as r on r.registration_key = right_key
where was_merged is not null
order by change nulls last, abs(moved_bits) desc nulls last, left_id, right_id
"""


def crossed_pairs(before: DuckDBPyConnection, after: DuckDBPyConnection) -> Frame:
    """The merges that only one of the two made, among the registrations that both hold."""
    before.register("later", after.sql("select registration_key, last_name, email from registrations").to_arrow_table())
    shared = before.sql(SHARED).to_arrow_table()
    before.register("registration_people", shared)  # hides the stored table, so no other row of it is ever scored
    after.register("shared", shared)
    for name, here, elsewhere in (("new_merges", after, "shared"), ("undone_merges", before, "registration_people")):
        people = after.sql(f"select registration_key, person_id from {elsewhere} where {IS_SHARED}").to_arrow_table()
        here.register("elsewhere", people)
        after.register(name, here.sql(MERGED_ONLY_HERE).to_arrow_table())
    pairs = "select *, true as is_merged from new_merges union all select *, false from undone_merges"
    return Frame(after, "compare", pairs, PLANS)


def list_changes(
    before: DuckDBPyConnection, after: DuckDBPyConnection, crossed: Frame, labelled: Sequence[Question]
) -> pa.Table:
    """Every pair that crossed and every pair with a label, scored in both warehouses."""
    after.register("crossed", crossed.pairs())
    after.register("labelled", as_table(labelled))
    wanted = after.sql("""
        select row_number() over () as position, *
        from (
            select stratum as change, case is_same when true then 'same' when false then 'different' end as label,
                coalesce(c.left_key, l.left_key) as left_key, coalesce(c.right_key, l.right_key) as right_key
            from crossed as c full join labelled as l
                on least(c.left_key, c.right_key) = least(l.left_key, l.right_key)
                and greatest(c.left_key, c.right_key) = greatest(l.left_key, l.right_key)
        )
        order by position
    """).to_arrow_table()
    old, new = (db.register("wanted", wanted).sql(SCORES).to_arrow_table() for db in (before, after))
    moved_by, moved_bits = _movers(
        old, new, _cut_off(after) - _cut_off(before), _term_names(before) | _term_names(after)
    )
    scores = {
        "was_merged": old["is_merged"],
        "probability_before": old["match_probability"],
        "is_merged": new["is_merged"],
        "probability_after": new["match_probability"],
        "moved_by": moved_by,
        "moved_bits": moved_bits,
    }
    after.register("changes", pa.table({name: wanted[name] for name in wanted.column_names} | scores))
    return after.sql(NAMED).to_arrow_table()


def _movers(old: pa.Table, new: pa.Table, raised_by: float, names: dict[str, str]) -> tuple[pa.Array, pa.Array]:
    """For each pair whose outcome changed, the term that pushed hardest in that direction, and by how many bits."""
    terms = sorted({name for name in old.column_names + new.column_names if name.endswith("_bits")})
    shifts = np.array([np.full(len(new), -raised_by), *(_numbers(new, t) - _numbers(old, t) for t in terms)])
    direction = _numbers(new, "is_merged") - _numbers(old, "is_merged")
    hardest = np.argmax(shifts * direction, axis=0)
    bits = shifts[hardest, np.arange(len(new))].round(2)
    causes = np.array(["the cut-off", *(names.get(term, term.removesuffix("_bits")) for term in terms)], object)

    outcome_apart = np.where(direction > 0, *(side["outcome"].fill_null("").to_numpy() for side in (old, new)))
    otherwise = {
        "a decision": outcome_apart == "overruled",
        "blocking: the other never compared them": outcome_apart == "",
        "other merges": bits * direction <= 0,
    }
    cause = np.select(list(otherwise.values()), list(otherwise), causes[hardest])
    has_no_bits = np.any(list(otherwise.values()), axis=0) | (direction == 0)
    return pa.array(cause, pa.string(), mask=direction == 0), pa.array(bits, mask=has_no_bits)


def _numbers(scores: pa.Table, name: str) -> np.ndarray:
    """A comparison that a warehouse did not make added nothing there."""
    return (
        scores[name].cast(pa.float64()).fill_null(0).to_numpy()
        if name in scores.column_names
        else np.zeros(len(scores))
    )


def _cut_off(db: DuckDBPyConnection) -> float:
    [(merge_at,)] = db.execute("select merge_at from run_info").fetchall()
    return float(hundredths(log_odds(merge_at))) / PER_BIT  # finite even for a cut-off of 1


def _term_names(db: DuckDBPyConnection) -> dict[str, str]:
    fields = db.execute("select comparison || '_bits', min(field) from match_weights group by all").fetchall()
    return OTHER_TERMS | dict(fields)
