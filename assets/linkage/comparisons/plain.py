"""Judges for a column that needs no rules of its own. Both need WORKPLACES."""

from collections.abc import Callable

import numpy as np

from badgelink.assets.linkage.arrays.codes import factorise, unordered, unpack
from badgelink.assets.linkage.comparisons.employer import Workplaces
from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict

SAME, TYPO, DIFFERENT = 1, 2, 3
# Letters that a text needs before one slip, or two, is likelier a typo than another word.
_ONE_SLIP_FROM, _TWO_SLIPS_FROM = 4, 11


def exact(column: str) -> Callable[[Pairs, Workplaces], Verdict]:
    """Two levels: same, different."""

    def judge(pairs: Pairs, workplaces: Workplaces) -> Verdict:
        pair, a, b = pairs.values(column)
        return pairs.strongest(pair, 1 + (a != b), workplaces.frequency(column, pair, a, a == b), different=2)

    return judge


def spelt(column: str, by_district: bool = False) -> Callable[[Pairs, Workplaces], Verdict]:
    """Three levels: same, a typo apart, different. With `by_district`, postcodes of one district are near too."""

    def judge(pairs: Pairs, workplaces: Workplaces) -> Verdict:
        texts = pairs.records.texts[column]
        pair, a, b = pairs.values(column)
        level = np.full(len(pair), SAME, dtype=np.int8)
        which, keys = factorise(unordered(a[a != b], b[a != b]))
        x, y = unpack(keys)
        shorter = np.minimum(texts.lengths[x], texts.lengths[y])
        close = texts.distance(x, y, 2) <= (shorter >= _ONE_SLIP_FROM).astype(np.int8) + (shorter >= _TWO_SLIPS_FROM)
        if by_district:
            close |= texts.districts[x] == texts.districts[y]
        level[a != b] = np.where(close, TYPO, DIFFERENT)[which]
        return pairs.strongest(pair, level, workplaces.frequency(column, pair, a, a == b), DIFFERENT)

    return judge
