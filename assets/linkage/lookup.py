"""Who a row from any list is, among all the people known, or whether it is somebody new.

A scan was made at an edition where its owner had just registered. A row of a list may be years newer than anything
known, so it is scored as a further registration would be: with the weights for colleagues where the employer is the
same, and those for a change of job where it is not.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage.arrays.codes import MISSING, Array, distinct, pack, unpack
from badgelink.assets.linkage.arrays.columns import decimals, labels
from badgelink.assets.linkage.blocking import rules
from badgelink.assets.linkage.blocking.blocks import block_across, keys_of
from badgelink.assets.linkage.model.comparing import Comparer
from badgelink.assets.linkage.model.models import MODELS, Model
from badgelink.assets.linkage.model.weights import Weights, score
from badgelink.assets.linkage.profile.groups import Groups
from badgelink.assets.linkage.profile.records import Records
from badgelink.assets.linkage.scans import is_worth_keeping, ranked
from badgelink.assets.linkage.tables import evidence_columns


def look_up(comparer: Comparer, weights: Mapping[Model, Weights], people: Array, stints: Array) -> pa.Table:
    """The candidates of the rows that follow the registrations in the comparer's records, best first for each.

    `people` and `stints` are the lead rows of each registration's.
    """
    records = comparer.records
    row, person = _candidates(records, people)
    groups, group_of = _groups(records, people, stints, person)
    compared = comparer.compare(groups, group_of[row], group_of[person])
    scores = score(comparer.layout, weights, compared)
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
            **evidence_columns(comparer.layout, compared, scores),
        }
    )
    order = np.lexsort((ranks, row))
    return table.take(order[is_worth_keeping(ranks, probabilities)[order]])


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
