"""Drawing pairs to label. The review queue is no random sample: only a draw that includes the merges can judge them."""

import random
from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.store.labels import Kind, Question, Sample, Stratum, question_about, samples, save_sample
from badgelink.assets.warehouse import Warehouse

# Below this, pairs are so many and matches so rare that a few labels would say nothing about recall.
LEAST_PROBABILITY = 0.001


@dataclass(frozen=True)
class Plan:
    """A stratum, its part of the sample, and the condition on a pair. The first condition that holds counts."""

    name: str
    share: int
    condition: str


# Most labels go to the near-certain merges: they are most of the merges, so they set the width of the interval.
AUDIT = (
    Plan("merged, 99.99% or more", 90, "is_merged and match_probability >= 0.9999"),
    Plan("merged, 99% or more", 25, "is_merged and match_probability >= 0.99"),
    Plan("merged, under 99%", 25, "is_merged"),
    Plan("apart, 20% or more", 25, "match_probability >= 0.2"),
    Plan("apart, 2% or more", 15, "match_probability >= 0.02"),
    Plan("apart, under 2%", 20, "true"),
)
# Every merge that the model made, and the best-scored pair of each two people that it compared and left apart.
AUDITED_PAIRS = f"""
select left_key, right_key, true as is_merged, match_probability from merges where step <> 'decision'
union all
select left_key, right_key, false, match_probability
from scored_pairs
join registration_people as one on one.registration_key = left_key
join registration_people as other on other.registration_key = right_key
where outcome in ('review', 'apart') and match_probability >= {LEAST_PROBABILITY} and one.person_id <> other.person_id
qualify 1 = row_number() over (
    partition by least(one.person_id, other.person_id), greatest(one.person_id, other.person_id)
    order by match_probability desc, left_key, right_key
)
"""


def allocate(size: int, shares: Mapping[str, int], room: Mapping[str, int]) -> dict[str, int]:
    """Split a sample among strata by their shares. What a small stratum cannot take goes to the others."""
    taken = dict.fromkeys(room, 0)
    for _ in range(min(size, sum(room.values()))):
        name = min((name for name in room if taken[name] < room[name]), key=lambda n: (taken[n] + 0.5) / shares[n])
        taken[name] += 1
    return taken


class Frame:
    """All the pairs that a sample could hold. `pairs` selects left_key, right_key, is_merged and match_probability."""

    def __init__(self, db: DuckDBPyConnection, kind: Kind, pairs: str, plans: tuple[Plan, ...]) -> None:
        self._db, self._kind, self._plans = db, kind, plans
        cases = " ".join(f"when {plan.condition} then {number}" for number, plan in enumerate(plans))
        db.execute(f"create or replace temp table frame as select *, case {cases} end as plan from ({pairs})")
        rows = db.execute("""
            select plan, any_value(is_merged), count(*), avg(match_probability), bit_xor(hash(left_key, right_key))
            from frame group by plan order by plan
        """).fetchall()
        self.strata = [Stratum(plans[plan].name, is_merged, size, mean) for plan, is_merged, size, mean, _ in rows]
        self.checksum = "-".join(f"{row[0]}:{row[-1]:x}" for row in rows)

    def pairs(self) -> pa.Table:
        query = "select left_key, right_key, ?[plan + 1] as stratum from frame"
        return self._db.sql(query, params=[[plan.name for plan in self._plans]]).to_arrow_table()

    def sample(self, warehouse: Warehouse) -> Sample | None:
        """The sample that was drawn from these very pairs, if any was."""
        return next((sample for sample in samples(warehouse, self._kind) if sample.frame == self.checksum), None)

    def pick(self, size: int, seed: int = 0) -> list[Question]:
        """`size` pairs, or as many as there are. With one seed, a larger pick holds every smaller one."""
        shares = {plan.name: plan.share for plan in self._plans}
        counts = allocate(size, shares, {stratum.name: stratum.population for stratum in self.strata})
        shuffled = """
            select left_key, right_key from frame where plan = ?
            order by hash(xor(hash(left_key, right_key), hash(?))) limit ?
        """
        questions = [
            question_about(plan.name, *keys)
            for number, plan in enumerate(self._plans)
            for keys in self._db.execute(shuffled, [number, seed, counts.get(plan.name, 0)]).fetchall()
        ]
        random.Random(seed).shuffle(questions)  # a pair's place must not give its score away
        return questions

    def draw(self, warehouse: Warehouse, size: int) -> Sample:
        """Store `size` pairs, in addition to any drawn from this frame before."""
        earlier = self.sample(warehouse)
        questions = self.pick(size + (len(earlier.questions) if earlier else 0))
        return save_sample(warehouse, self._kind, self.checksum, self.strata, questions)


def audit_frame(db: DuckDBPyConnection) -> Frame:
    return Frame(db, "audit", AUDITED_PAIRS, AUDIT)
