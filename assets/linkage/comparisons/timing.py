"""When the two sides registered. One employer after another suggests a job change; two at once suggests namesakes."""

import numpy as np

from badgelink.assets.linkage.comparisons.comparison import Comparison, Level
from badgelink.assets.linkage.comparisons.employer import WORKPLACES, Workplaces
from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict

SAME_EDITION, OVERLAPPING, IN_TURN, YEARS_APART = 1, 2, 3, 4
_RECENT_DAYS = 550  # long enough to span two yearly editions


def _judge(pairs: Pairs, workplaces: Workplaces) -> Verdict:
    starts, ends = pairs.groups.span_starts, pairs.groups.span_ends
    strangers = np.flatnonzero(~workplaces.are_colleagues)  # colleagues overlap anyway
    left, right = pairs.left[strangers], pairs.right[strangers]
    pair, a, b = pairs.groups.pools["span"].cross(left, right)
    gap = np.maximum(starts[a], starts[b]) - np.minimum(ends[a], ends[b])
    overlap = (starts[a] < ends[b]) & (starts[b] < ends[a])
    level = np.where(overlap, OVERLAPPING, np.where(gap <= _RECENT_DAYS, IN_TURN, YEARS_APART))
    verdict = pairs.strongest(strangers[pair], level)
    verdict.levels[strangers[pairs.groups.pools["edition"].shared(left, right)[0]]] = SAME_EDITION
    return verdict


TIMING = Comparison(
    name="timing",
    field="timing",
    levels=tuple(
        Level(name, 0.25, 0.25, agrees=False)
        for name in ("same edition", "overlapping periods", "one after the other", "years apart")
    ),
    judge=_judge,
    needs=(WORKPLACES,),
    is_neutral=True,
)
