"""The job title; failing that, the job's function, which is the title without its seniority."""

import numpy as np

from badgelink.assets.linkage.arrays.codes import factorise, unordered, unpack
from badgelink.assets.linkage.comparisons.comparison import Comparison, Level, differs, same
from badgelink.assets.linkage.comparisons.employer import WORKPLACES, Workplaces
from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict
from badgelink.assets.linkage.comparisons.plain import exact

SAME, SAME_FUNCTION, RELATED, DIFFERENT = 1, 2, 3, 4
_LETTERS_PER_SLIP, _MOST_SLIPS = 4, 2  # any more, and "sales" would be a typo of "safety"


def _judge(pairs: Pairs, workplaces: Workplaces) -> Verdict:
    by_title = exact("title")(pairs, workplaces)
    pair, a, b = pairs.values("function")
    texts = pairs.records.texts["function"]
    level = np.full(len(pair), SAME_FUNCTION, dtype=np.int8)
    which, keys = factorise(unordered(a[a != b], b[a != b]))
    x, y = unpack(keys)
    allowed = np.minimum(np.minimum(texts.lengths[x], texts.lengths[y]) // _LETTERS_PER_SLIP, _MOST_SLIPS)
    related = texts.distance(x, y, _MOST_SLIPS) <= allowed
    related[texts.words[0].shared(x, y)[0]] = True
    level[a != b] = np.where(related, RELATED, DIFFERENT)[which]
    by_function = pairs.strongest(pair, level, workplaces.frequency("function", pair, a, a == b), DIFFERENT)
    return by_title._replace(tries=by_function.tries).where(by_title.levels == SAME, by_function)


TITLE = Comparison(
    name="title",
    field="job title",
    column="title",
    levels=(same(0.6, 0.02), same(0.2, 0.05, "same function"), Level("related function", 0.05, 0.03), differs(0.15)),
    judge=_judge,
    needs=(WORKPLACES,),
)
