"""Linking across employers, in four steps. The result is a cluster: all of one person's stints."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.linkage import steps, tables
from badgelink.assets.linkage.arrays.codes import Array, distinct, find, unordered
from badgelink.assets.linkage.arrays.columns import Read, Tables, decimals, label, labels
from badgelink.assets.linkage.blocking import rules
from badgelink.assets.linkage.blocking.blocks import Candidates
from badgelink.assets.linkage.clustering.ledger import (
    APART,
    MERGED,
    OPEN,
    OUTCOMES,
    OVERRULED,
    REVIEW,
    SUPERSEDED,
    Entries,
    Ledger,
)
from badgelink.assets.linkage.clustering.merging import Merger
from badgelink.assets.linkage.clustering.rulings import Rulings, read_rulings
from badgelink.assets.linkage.model.bits import PER_BIT, probability
from badgelink.assets.linkage.model.comparing import Comparer
from badgelink.assets.linkage.model.fitting import Fitter
from badgelink.assets.linkage.model.model_tables import read_matches
from badgelink.assets.linkage.model.models import Model
from badgelink.assets.linkage.model.weights import Fit, Weights
from badgelink.assets.linkage.profile.groups import Groups
from badgelink.assets.linkage.profile.records import Records

# Where merging leaves less than this share of the groups, they hold combinations of keys that no single one had.
_BLOCK_AGAIN_BELOW = 0.6


def find_candidates(comparer: Comparer, read: Read) -> Tables:
    records = comparer.records
    earlier = read("employer_outcomes", "left_key", "right_key", "outcome")
    left_open = tables.read_pairs(records, earlier.filter(pc.field("outcome") == OUTCOMES[OPEN]))
    found = _block(comparer, *_stints(records, read), left_open)
    return {
        "career_candidates": tables.candidate_table(records, "career", found),
        "career_rules": tables.rule_table("career", found),
    }


def fit_weights(fitter: Fitter, read: Read) -> dict[Model, Fit]:
    records = fitter.comparer.records
    groups, group_of = _stints(records, read)
    among_colleagues = read_matches(fitter.comparer.layout, read("employer_weights"))
    left, right = _candidates(records, read, group_of)
    return fitter.fit_strangers(groups, _named(records, groups), left, right, among_colleagues)


def score_candidates(comparer: Comparer, weights: Mapping[Model, Weights], read: Read) -> Tables:
    groups, group_of = _stints(comparer.records, read)
    compared = comparer.compare(groups, *_candidates(comparer.records, read, group_of))
    first_id = int(read("employer_outcomes", "pair_id")["pair_id"].to_numpy().max(initial=0)) + 1
    return {"career_scores": steps.first_scores(comparer, weights, first_id, "career", compared)}


def merge(
    comparer: Comparer,
    weights: Mapping[Model, Weights],
    read: Read,
    decisions: pa.Table,
    cut_off: int,
    review_at: float,
) -> Tables:
    """Merges stints into people, and settles the outcome of every pair of both halves."""
    records, rulings = comparer.records, read_rulings(comparer.records, decisions)
    stints = tables.read_leads(records, read, "stints", "stint_key")
    ledger = Ledger(tables.read_entries(records, read, "career_scores"))
    merger, again = Merger(comparer, weights, ledger, "career", cut_off), []
    groups, group_of = Groups.led_by(records, stints)
    people = merger.merge(groups, group_of, np.arange(len(ledger.entries)), rulings.apart)
    while (people == np.arange(len(people))).sum() < _BLOCK_AGAIN_BELOW * len(groups):
        groups, group_of = Groups.led_by(records, people)
        left_open = ledger.entries.take(is_open := ledger.entries.outcomes == OPEN)
        ledger.entries.outcomes[is_open] = SUPERSEDED
        again.append(found := _block(comparer, groups, group_of, (left_open.left_rows, left_open.right_rows)))
        numbers = merger.write_scores(1, groups, group_of[found.left], group_of[found.right])
        people = merger.merge(groups, group_of, numbers, rulings.apart)

    earlier = tables.read_entries(records, read, "employer_outcomes", with_outcomes=True)
    standing = Entries.join(
        earlier.take(earlier.outcomes != OPEN), ledger.entries.take(ledger.entries.outcomes != SUPERSEDED)
    )
    blocked = [
        ("employer", tables.read_candidates(records, read, "employer_candidates", "employer_rules")),
        ("career", first := tables.read_candidates(records, read, "career_candidates", "career_rules")),
        *(("career", found) for found in again),
    ]
    later = [tables.candidate_table(records, "career", found) for found in again or [first.take(np.arange(0))]]
    return {
        "clusters": _clusters(records, stints, people),
        **_outcomes(records, standing, people, rulings, review_at),
        "career_rescores": steps.later_scores(comparer, weights, ledger),
        "later_candidates": pa.concat_tables(later),
        "blocking_rules": pa.concat_tables(_rules_with_merges(step, found, people) for step, found in blocked),
    }


def _stints(records: Records, read: Read) -> tuple[Groups, Array]:
    return Groups.led_by(records, tables.read_leads(records, read, "stints", "stint_key"))


def _candidates(records: Records, read: Read, group_of: Array) -> tuple[Array, Array]:
    left, right = tables.read_pairs(records, read("career_candidates", "left_key", "right_key"))
    return group_of[left], group_of[right]


def _named(records: Records, groups: Groups) -> Array:
    return np.flatnonzero(records.is_linkable[groups.leads])


def _block(comparer: Comparer, groups: Groups, group_of: Array, left_open: tuple[Array, Array]) -> Candidates:
    """The pairs that the rules propose, and those that earlier merging left open."""
    records = comparer.records
    step_rules = rules.across_employers(records.extras)
    found = steps.candidates(records, groups, _named(records, groups), step_rules, comparer.workers, colleagues=False)
    return found.and_also("left open", *(groups.leads[group_of[side]] for side in left_open))


def _outcomes(records: Records, pairs: Entries, people: Array, rulings: Rulings, review_at: float) -> Tables:
    """pair_outcomes, and merges: the pairs that were merged, and the links that reviewers made."""
    bits = pairs.scores + pairs.rival_bits
    chance, outcomes = probability(bits / PER_BIT), pairs.outcomes
    left, right = people[pairs.left_rows], people[pairs.right_rows]
    outcomes[outcomes == OPEN] = APART
    outcomes[(outcomes == APART) & (left == right)] = SUPERSEDED
    doubtful = np.flatnonzero((outcomes == APART) & (chance >= review_at))
    settled = distinct(unordered(*(people[side] for side in rulings.apart)))
    outcomes[doubtful] = np.where(find(settled, unordered(left[doubtful], right[doubtful])) >= 0, OVERRULED, REVIEW)
    result = {"match_bits": decimals(bits), "match_probability": chance}
    table = pa.table(
        {
            "pair_id": pairs.ids,
            "outcome": labels(outcomes, OUTCOMES),
            "rival_bits": decimals(pairs.rival_bits),
            **result,
        }
    )

    merged = tables.outcome_table(records, pairs.take(outcomes == MERGED))
    merged = merged.select(["pair_id", "step", "round", "left_key", "right_key"])
    for name in result:
        merged = merged.append_column(name, table[name].filter(outcomes == MERGED))
    left, right = rulings.joins
    decided = {"step": label("decision", len(left)), "round": np.zeros(len(left), dtype=np.int32)}
    decided |= {
        "left_key": records.keys[left],
        "right_key": records.keys[right],
        "match_probability": np.ones(len(left)),
    }
    return {"pair_outcomes": table, "merges": pa.concat_tables([merged, pa.table(decided)], promote_options="default")}


def _rules_with_merges(step: str, found: Candidates, people: Array) -> pa.Table:
    merges = np.bincount(found.rule[people[found.left] == people[found.right]], minlength=len(found.names))
    table = tables.rule_table(step, found).drop_columns("position")
    return table.add_column(table.column_names.index("split_blocks"), "merges", pa.array(merges))


def _clusters(records: Records, stints: Array, people: Array) -> pa.Table:
    return pa.table(
        {
            "registration_key": records.keys,
            "cluster_key": records.keys[people],
            "stint_key": records.keys[stints],
            "has_own_email": records.rows["has_own_email"],
            "has_own_phone": records.codes["phone"] >= 0,
        }
    )
