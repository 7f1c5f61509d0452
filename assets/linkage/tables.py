"""The linker's results as Arrow tables, with rows named by their keys."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import Array, distinct, find, unordered
from badgelink.assets.linkage.clustering.ledger import (
    APART,
    MERGED,
    OUTCOMES,
    OVERRULED,
    REVIEW,
    STEPS,
    SUPERSEDED,
    Page,
)
from badgelink.assets.linkage.model.bits import PER_BIT, probability
from badgelink.assets.linkage.model.comparing import Compared
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.models import MODELS
from badgelink.assets.linkage.model.weights import Scores, score
from badgelink.assets.linkage.profile.records import Records
from badgelink.assets.linkage.scans import Owners
from badgelink.assets.linkage.steps import Linker

Tables = dict[str, pa.Table]


def pair_tables(linker: Linker, people: Array, review_at: float) -> Tables:
    """scored_pairs, merges, candidate_pairs and blocking_rules. This empties the ledger, which is large."""
    ledger, keys, pieces, start = linker.ledger, linker.records.keys, [], 0
    while ledger.pages:
        page = ledger.pages.pop(0)
        numbers, start = slice(start, start + len(page.compared)), start + len(page.compared)
        pieces.append(_scored(linker, page, ledger.outcomes[numbers], ledger.rival_bits[numbers], people, review_at))
    scored = pa.concat_tables(pieces)
    scored = scored.add_column(0, "pair_id", pa.array(np.arange(1, len(scored) + 1)))
    names = ["pair_id", "step", "round", "left_key", "right_key", "match_bits", "match_probability"]
    merges = scored.select(names).filter(pc.equal(scored["outcome"], OUTCOMES[MERGED]))
    joins = linker.rulings.joins
    decided = {
        "step": _labels(np.zeros(len(joins[0]), np.int8), ["decision"]),
        "round": np.zeros(len(joins[0]), np.int32),
    }
    decided |= {"left_key": keys[joins[0]], "right_key": keys[joins[1]], "match_probability": np.ones(len(joins[0]))}
    merges = pa.concat_tables([merges, pa.table(decided)], promote_options="default")
    return {"scored_pairs": scored, "merges": merges, **_blocking_tables(linker, people)}


def _scored(
    linker: Linker, page: Page, outcomes: Array, rival_bits: Array, people: Array, review_at: float
) -> pa.Table:
    keys, layout, kept = linker.records.keys, linker.comparer.layout, np.flatnonzero(outcomes != SUPERSEDED)
    compared, outcomes, rival_bits = page.compared.take(kept), outcomes[kept], rival_bits[kept]
    scores = score(layout, linker.fitter.fits, compared)
    chance = probability((scores.total + rival_bits) / PER_BIT)
    left, right = people[compared.left_row], people[compared.right_row]
    outcomes[(outcomes == APART) & (left == right)] = SUPERSEDED
    doubtful = np.flatnonzero((outcomes == APART) & (chance >= review_at))
    settled = distinct(unordered(*(people[side] for side in linker.rulings.apart)))
    outcomes[doubtful] = np.where(find(settled, unordered(left[doubtful], right[doubtful])) >= 0, OVERRULED, REVIEW)
    return pa.table(
        {
            "step": _labels(np.full(len(kept), STEPS.index(page.step), dtype=np.int8), STEPS),
            "round": np.full(len(kept), page.round, dtype=np.int32),
            "model": _labels(compared.model, [model.name for model in MODELS]),
            "left_key": keys[compared.left_row],
            "right_key": keys[compared.right_row],
            "left_rows": compared.left_size,
            "right_rows": compared.right_size,
            "outcome": _labels(outcomes, OUTCOMES),
            "match_probability": chance,
            **_score_columns(layout, compared, scores, rival_bits),
        }
    )


def _blocking_tables(linker: Linker, people: Array) -> Tables:
    keys, pairs, summary = linker.records.keys, [], []
    for blocked in linker.blocked:
        found, names = blocked.candidates, [rule.name for rule in blocked.rules]
        step = _labels(np.zeros(len(found.rule), np.int8), [blocked.step])
        columns = {
            "step": step,
            "rule": _labels(found.rule, names),
            "left_key": keys[found.left],
            "right_key": keys[found.right],
        }
        pairs.append(pa.table(columns))
        rules = {
            "step": [blocked.step] * len(names),
            "rule": names,
            "pairs": found.proposed,
            "new_pairs": np.bincount(found.rule, minlength=len(names)),
            "merges": np.bincount(found.rule[people[found.left] == people[found.right]], minlength=len(names)),
            "split_blocks": found.split_blocks,
        }
        summary.append(pa.table(rules))
    return {"candidate_pairs": pa.concat_tables(pairs), "blocking_rules": pa.concat_tables(summary)}


def cluster_table(records: Records, stints: Array, people: Array) -> pa.Table:
    codes = {name: records.codes[name][: len(people)] >= 0 for name in ("work_email", "webmail", "phone")}
    return pa.table(
        {
            "registration_key": records.keys[: len(people)],
            "cluster_key": records.keys[people],
            "stint_key": records.keys[stints],
            "has_own_email": codes["work_email"] | codes["webmail"],
            "has_own_phone": codes["phone"],
        }
    )


def scan_table(records: Records, layout: Layout, owners: Owners) -> pa.Table:
    return pa.table(
        {
            "scan_key": records.keys[owners.compared.left_row],
            "registration_key": records.keys[owners.compared.right_row],
            "rank": owners.ranks,
            "is_decided": owners.is_decided,
            "match_probability": owners.probabilities,
            **_score_columns(layout, owners.compared, owners.scores, owners.rival_bits),
        }
    )


def _score_columns(layout: Layout, compared: Compared, scores: Scores, rival_bits: Array) -> dict[str, pa.Array]:
    columns = {
        "match_bits": _decimal(scores.total + rival_bits),
        "prior_bits": _decimal(scores.prior),
        "rival_bits": _decimal(rival_bits),
        "name_overlap_bits": _decimal(compared.overlap),
    }
    for index, name in enumerate(layout.names):
        columns[f"{name}_level"], columns[f"{name}_bits"] = (
            pa.array(compared.codes[index]),
            _decimal(scores.parts[index]),
        )
    return columns


def _decimal(hundredths: Array) -> pa.Array:
    return pa.array(hundredths.astype(np.int32)).view(pa.decimal32(6, 2))


def _labels(codes: Array, names: Sequence[str]) -> pa.Array:
    return pa.DictionaryArray.from_arrays(codes, pa.array(names, pa.string()))
