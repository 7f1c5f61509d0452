"""What linking within employers (`stints.py`) and across them (`careers.py`) have in common.

One model followed by connected components either chains colleagues together or loses everyone who changed jobs.
So rows are first joined within an employer, where u comes from colleagues, into stints. Stints are then compared
across employers on everything that they hold. Each half has four steps: candidates, weights, scores and merging.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage import tables
from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.blocking.blocks import Candidates, Rule, block, keys_of
from badgelink.assets.linkage.clustering.ledger import SUPERSEDED, Entries, Ledger
from badgelink.assets.linkage.model.comparing import Compared, Comparer
from badgelink.assets.linkage.model.models import Model
from badgelink.assets.linkage.model.weights import Weights, score
from badgelink.assets.linkage.profile.groups import Groups
from badgelink.assets.linkage.profile.records import Records


def candidates(
    records: Records, groups: Groups, members: Array, rules: Sequence[Rule], workers: Executor, *, colleagues: bool
) -> Candidates:
    """The pairs that the rules propose among some groups, as lead rows: those with an employer in common, or not."""
    found = block(keys_of(records, groups, members), members, rules, workers)
    are_colleagues = np.zeros(len(found.left), dtype=bool)
    are_colleagues[groups.pools["employer"].shared(found.left, found.right)[0]] = True
    found = found.take((are_colleagues == colleagues) & (found.left != found.right))
    return replace(found, left=groups.leads[found.left], right=groups.leads[found.right])


def first_scores(
    comparer: Comparer, weights: Mapping[Model, Weights], first_id: int, step: str, compared: Compared
) -> pa.Table:
    """The score table of a step's first round."""
    scores = score(comparer.layout, weights, compared)
    entries = Entries.new(first_id, step, 1, compared, scores.total)
    return tables.score_table(comparer.records, comparer.layout, entries, compared, scores)


def later_scores(comparer: Comparer, weights: Mapping[Model, Weights], ledger: Ledger) -> pa.Table:
    """The score table of the pairs that were scored while merging, except those that were then scored again."""
    nobody = np.zeros(0, dtype=np.int32)
    compared = Compared.join(ledger.rescored or [comparer.compare_rows(nobody, nobody)])
    entries = ledger.entries.take(np.arange(len(ledger.entries) - len(compared), len(ledger.entries)))
    kept = np.flatnonzero(entries.outcomes != SUPERSEDED)
    compared = compared.take(kept)
    scores = score(comparer.layout, weights, compared)
    return tables.score_table(comparer.records, comparer.layout, entries.take(kept), compared, scores)
