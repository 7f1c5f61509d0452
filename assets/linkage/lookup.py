"""Who a row from any list is, among all the people known, or whether it is somebody new.

A scan was made at an edition where its owner had just registered. A row of a list may be years newer than anything
known, so it is scored as a further registration would be: with the weights for colleagues where the employer is the
same, and those for a change of job where it is not.
"""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage.arrays.codes import MISSING, Array, distinct, holding, pack, unpack
from badgelink.assets.linkage.arrays.columns import decimals, labels
from badgelink.assets.linkage.arrays.pools import Pool
from badgelink.assets.linkage.blocking import rules
from badgelink.assets.linkage.blocking.blocks import block_across, keys_of
from badgelink.assets.linkage.model.comparing import Comparer
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.models import MODELS, Model
from badgelink.assets.linkage.model.weights import Weights, score
from badgelink.assets.linkage.profile.groups import Groups
from badgelink.assets.linkage.profile.outside import after, coded_outside
from badgelink.assets.linkage.profile.records import Records
from badgelink.assets.linkage.scans import is_worth_keeping, ranked
from badgelink.assets.linkage.tables import evidence_columns


def look_up(
    known: Records,
    outside: pa.Table,
    layout: Layout,
    weights: Mapping[Model, Weights],
    people: Array,
    stints: Array,
    workers: Executor,
) -> pa.Table:
    """The candidates of each outside row, best first. `people` and `stints` give each registration's lead rows."""
    coded = coded_outside(known, outside)
    near = _neighbourhood(known, people, coded)
    records = after({name: column.take(near) for name, column in known.rows.items()}, coded)
    people, stints = (near.searchsorted(leads.take(near)).astype(np.int32) for leads in (people, stints))
    comparer = Comparer(records, layout, workers)
    row, person = _candidates(records, people)
    groups, group_of = _groups(records, people, stints, person)
    compared = comparer.compare(groups, group_of[row], group_of[person])
    scores = score(layout, weights, compared)
    ranks, probabilities, rival_bits, _ = ranked(scores.total, row - len(people), np.zeros(len(row), dtype=np.int8))
    table = pa.table(
        {
            "row": records.keys[row],
            "registration_key": records.keys[person],
            "rank": ranks,
            "model": labels(compared.model, [model.name for model in MODELS]),
            "match_probability": probabilities,
            "match_bits": decimals(scores.total + rival_bits),
            "rival_bits": decimals(rival_bits),
            **evidence_columns(layout, compared, scores),
        }
    )
    order = np.lexsort((ranks, row))
    return table.take(order[is_worth_keeping(ranks, probabilities)[order]])


def _neighbourhood(known: Records, people: Array, outside: Records) -> Array:
    """The registrations of everybody whom a rule could propose for the outside rows. A few rows need no others.

    Every rule for lists asks for a name's key, a contact or an extra field in common.
    """
    seekers = np.arange(len(outside.keys), dtype=np.int32)
    keys, rows = keys_of(outside, Groups.singly(outside), seekers), known.codes

    def filed_with(filings: Pool, key: str) -> Array:
        names, under = filings.entries
        return names[np.isin(under, keys[key].entries[1])]

    givens, words = filed_with(outside.filings["given"], "given_key"), keys["only_word"].entries[1]
    wanted = {
        "given": np.concatenate([givens, filed_with(outside.middle_surnames, "surname_key"), words]),
        "surname": np.append(filed_with(outside.filings["surname"], "surname_key"), words),
        **{field: outside.codes[field] for field in ("email", "phone", *(each.column for each in known.extras))},
    }
    is_near = np.zeros(len(people) + 1, dtype=bool)
    for field, codes in wanted.items():
        is_near[people[holding(rows[field], codes)]] = True
    is_near[people[rows["nickname"] >= 0]] = True  # few state one
    return np.flatnonzero(is_near.take(people))


def _candidates(records: Records, people: Array) -> tuple[Array, Array]:
    """Each outside row with the people whom it may be, sorted."""
    rows = np.flatnonzero(records.is_linkable).astype(np.int32)
    keys, is_known = keys_of(records, Groups.singly(records), rows), rows < len(people)
    pairs = block_across(keys, rows[~is_known], rows[is_known], rules.for_lists(records.extras))
    return unpack(distinct(pack(pairs.right, people[pairs.left])))


def _groups(records: Records, people: Array, stints: Array, wanted: Array) -> tuple[Groups, Array]:
    """The wanted people, each made of their stints, and every outside row; and the group of each lead row."""
    outside = np.arange(len(people), len(records.keys), dtype=np.int32)
    known = np.flatnonzero(np.isin(people, wanted))
    stint_leads, stint_of = np.unique(np.append(stints[known], outside), return_inverse=True)
    jobs = Groups.of_rows(records, np.append(known, outside), stint_of, stint_leads)
    leads, owners = np.unique(np.append(people, outside)[stint_leads], return_inverse=True)
    group_of = np.full(len(records.keys), MISSING, dtype=np.int32)
    group_of[leads] = np.arange(len(leads))
    return replace(jobs.regroup(np.arange(len(jobs)), owners, len(leads)), leads=leads), group_of
