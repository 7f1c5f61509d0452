"""Pairs and groups as the tables that pass between the steps, and back. Tables name a row by its key."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import Array, pack
from badgelink.assets.linkage.arrays.columns import Read, arrays, decimals, in_order_of, label, labels
from badgelink.assets.linkage.blocking.blocks import Candidates
from badgelink.assets.linkage.clustering.ledger import APART, OUTCOMES, STEPS, Entries
from badgelink.assets.linkage.model.comparing import Compared
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.models import MODELS
from badgelink.assets.linkage.model.weights import Scores
from badgelink.assets.linkage.profile.records import Records, StaleTableError


def candidate_table(records: Records, step: str, found: Candidates) -> pa.Table:
    rules = {"step": label(step, len(found.rule)), "rule": labels(found.rule, found.names)}
    return pa.table(rules | _sides(records, found.left, found.right))


def rule_table(step: str, found: Candidates) -> pa.Table:
    """What each blocking rule cost."""
    return pa.table(
        {
            "step": [step] * len(found.names),
            "rule": found.names,
            "position": np.arange(len(found.names), dtype=np.int32),
            "pairs": found.proposed,
            "new_pairs": np.bincount(found.rule, minlength=len(found.names)),
            "split_blocks": found.split_blocks,
        }
    )


def read_pairs(records: Records, pairs: pa.Table) -> tuple[Array, Array]:
    """The rows of a table's left_key and right_key, sorted."""
    left, right = records.rows_of(pairs["left_key"], pairs["right_key"])
    order = np.argsort(pack(left, right), kind="stable")
    return left[order], right[order]


def read_candidates(records: Records, read: Read, table: str, rule_table: str) -> Candidates:
    pairs, rules = read(table, "rule", "left_key", "right_key"), read(rule_table).sort_by("position").to_pydict()
    left, right = records.rows_of(pairs["left_key"], pairs["right_key"])
    rule = _codes(pairs["rule"], rules["rule"])
    return Candidates(left, right, rule, rules["rule"], rules["pairs"], rules["split_blocks"])


def read_leads(records: Records, read: Read, table: str, column: str) -> Array:
    """For each registration, the row whose key this column gives, in a table of all registrations."""
    groups = read(table, "registration_key", column)
    if len(groups) != records.registrations:
        raise StaleTableError
    [rows] = records.rows_of(groups["registration_key"])
    leads = np.empty(len(rows), dtype=np.int32)
    leads[rows] = records.rows_of(groups[column])[0]
    return leads


def score_table(records: Records, layout: Layout, entries: Entries, compared: Compared, scores: Scores) -> pa.Table:
    """Pairs with all their evidence. What came of them is in the outcome tables."""
    return pa.table(
        {
            **_entry_columns(records, entries),
            "model": labels(compared.model, [model.name for model in MODELS]),
            "left_rows": compared.left_size,
            "right_rows": compared.right_size,
            **evidence_columns(layout, compared, scores),
        }
    )


def outcome_table(records: Records, entries: Entries) -> pa.Table:
    outcomes = {"outcome": labels(entries.outcomes, OUTCOMES), "rival_bits": decimals(entries.rival_bits)}
    return pa.table(_entry_columns(records, entries) | outcomes)


def read_entries(records: Records, read: Read, table: str, *, with_outcomes: bool = False) -> Entries:
    """The pairs of a score table or of an outcome table."""
    wanted = ["pair_id", "step", "round", "left_key", "right_key", "score_bits"]
    pairs = in_order_of("pair_id", read(table, *wanted, *(["outcome", "rival_bits"] if with_outcomes else [])))
    numbers = arrays(pairs.select([name for name in pairs.column_names if name.endswith(("id", "round", "bits"))]))
    left, right = records.rows_of(pairs["left_key"], pairs["right_key"])
    return Entries(
        ids=numbers["pair_id"],
        steps=_codes(pairs["step"], STEPS),
        rounds=numbers["round"],
        left_rows=left,
        right_rows=right,
        scores=numbers["score_bits"],
        outcomes=_codes(pairs["outcome"], OUTCOMES) if with_outcomes else np.full(len(pairs), APART, dtype=np.int8),
        rival_bits=numbers.get("rival_bits", np.zeros(len(pairs))).astype(np.int16),
    )


def evidence_columns(layout: Layout, compared: Compared, scores: Scores) -> dict[str, pa.Array]:
    """The terms of each pair's score: a level and its bits for every comparison, the prior and the whole name."""
    columns = {"prior_bits": decimals(scores.prior), "name_overlap_bits": decimals(compared.overlap)}
    for name, levels, bits in zip(layout.names, compared.codes, scores.parts, strict=True):
        columns[f"{name}_level"], columns[f"{name}_bits"] = pa.array(levels), decimals(bits)
    return columns


def _entry_columns(records: Records, entries: Entries) -> dict[str, Array | pa.Array]:
    return {
        "pair_id": entries.ids,
        "step": labels(entries.steps, STEPS),
        "round": entries.rounds,
        **_sides(records, entries.left_rows, entries.right_rows),
        "score_bits": decimals(entries.scores),
    }


def _sides(records: Records, left: Array, right: Array) -> dict[str, Array]:
    return {"left_key": records.keys[left], "right_key": records.keys[right]}


def _codes(column: pa.ChunkedArray, names: Sequence[str]) -> Array:
    return pc.index_in(column, value_set=pa.array(names, pa.string())).to_numpy().astype(np.int8)
