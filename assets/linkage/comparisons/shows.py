"""Whether the two sides have been to one show. People keep to their trade when they change jobs."""

import numpy as np

from badgelink.assets.linkage.comparisons.comparison import Comparison, Level
from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict
from badgelink.assets.linkage.comparisons.timing import SAME_EDITION, TIMING


def _judge(pairs: Pairs, timing: Verdict) -> Verdict:
    # One edition in common is one show in common, and timing has counted it.
    open_pairs = np.flatnonzero(timing.levels > SAME_EDITION)
    pair, a, b = pairs.groups.pools["show"].cross(pairs.left[open_pairs], pairs.right[open_pairs])
    return pairs.strongest(open_pairs[pair], 1 + (a != b))


SHOWS = Comparison(
    name="shows",
    field="shows",
    levels=(Level("a show in common", 0.5, 0.5), Level("no show in common", 0.5, 0.5, agrees=False)),
    judge=_judge,
    needs=(TIMING,),
    is_neutral=True,
)
