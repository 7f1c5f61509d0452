"""EM can settle on the wrong two classes without complaint. These checks notice, and say what went wrong."""

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.model.em import PSEUDO_PAIRS, Patterns, Solution
from badgelink.assets.linkage.model.layout import Layout

_NAMES = ("given", "surname")
_FULLER_BY = 1.5  # fields. One person's rows are hardly more complete than two people's
# A field out of order is reported if disagreement counts this many times more, and this share of matches differ.
_DISORDER, _OFTEN = 2, 0.2


class EstimationError(Exception):
    """The data gave no weights that can be trusted."""


def fault_in(layout: Layout, patterns: Patterns, solution: Solution) -> str | None:
    """What is wrong with a solution, if anything. One person's rows mostly agree on the name; other classes do not."""
    if not solution.is_converged:
        return f"EM had not converged after {solution.iterations} iterations"
    expected = solution.posteriors * patterns.weights
    cells = patterns.codes + layout.offsets
    named = cells[[layout.names.index(name) for name in _NAMES]]
    is_unlike = ((layout.numbers > 0) & ~layout.agrees)[named].any(axis=0)
    if expected.sum() < PSEUDO_PAIRS or expected[is_unlike].sum() < 0.5 * expected.sum():
        return None
    fullness = (layout.numbers[cells] > 0).sum(axis=0)
    rest = patterns.weights - expected
    if rest.sum() >= 1 and np.average(fullness, weights=expected) > np.average(fullness, weights=rest) + _FULLER_BY:
        return "EM separated complete rows from sparse ones, not one person from two"
    return "EM grouped people by employer or by something else that they share, not by identity"


def in_order(layout: Layout, bits: Array, m: Array, u: Array, is_thin: Array) -> tuple[Array, list[str]]:
    """Bits under which a field's disagreement never counts for more than its agreement, and the fields to report.

    A field on which nearly all pairs agree can come out either way round by chance, and is put right without a word.
    """
    bits, disordered, typical = bits.copy(), [], m / u
    for block in np.unique(layout.blocks[layout.numbers > 0]):
        cells = np.flatnonzero(layout.blocks == block)
        best, worst, comparison = cells[0], cells[-1], layout.cells[cells[0]].comparison
        if comparison.is_neutral or comparison.name == "employer" or typical[best] >= typical[worst]:
            continue
        plain = cells[layout.rates[cells] == 0]
        bits[plain] = 0
        if typical[worst] > _DISORDER * typical[best] and m[worst] > _OFTEN and not is_thin[best]:
            disordered.append(comparison.field)
    return bits, list(dict.fromkeys(disordered))
