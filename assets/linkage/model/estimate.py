"""The one estimator: u from strangers, m from the bootstrap and then EM, or from labels, with guards on the result."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.model.em import PSEUDO_PAIRS, Patterns, Solution, maximise, smoothed
from badgelink.assets.linkage.model.guards import EstimationError, fault_in, in_order
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.models import Model
from badgelink.assets.linkage.model.weights import Fit, level_bits

CONTACTS = ("work_email", "webmail", "phone")
_LABEL_SMOOTHING = 10  # EM's m weighs as much as this many labels, so that a level with none is not impossible


@dataclass(frozen=True)
class Observations:
    """What there is to learn one model from. Counts have an item for each cell."""

    patterns: Patterns
    non_matches: Array
    labelled_matches: Array
    crowd: float
    pairs: int
    prior_of: Callable[[float], float]
    matches_elsewhere: Array | None = None  # of another class, on the fields whose m is the same in both


def estimate(layout: Layout, model: Model, seen: Observations, m_from: str) -> Fit:
    strangers = layout.block_totals(seen.non_matches)
    # One imagined stranger at the starting rate keeps a rare level's u from being zero.
    u = (seen.non_matches + 1) / (strangers + 1 / layout.starting_u)
    u = np.where(layout.is_tied, u / layout.block_totals(u), u)
    usual = np.where(layout.is_tied, u, layout.starting_m(model))
    strength = np.full(len(usual), float(PSEUDO_PAIRS))
    if seen.matches_elsewhere is not None:
        usual = smoothed(layout, seen.matches_elsewhere, usual)
        strength += layout.block_totals(seen.matches_elsewhere)
    unmeasured = layout.is_tied & (strangers < PSEUDO_PAIRS)
    held = layout.of(*model.fixed) | unmeasured
    sources = np.where(held, "default", "em").astype(object)

    m_bootstrap = _bootstrap(layout, seen.patterns, usual)
    start = np.where(held | np.isnan(m_bootstrap), usual, m_bootstrap)

    def solve(start: Array, held: Array) -> Solution:
        return maximise(layout, seen.patterns, start, usual, strength, u, held, model.partners, seen.prior_of)

    solution, notes = solve(start, held), []
    m_em, first = np.where(held, np.nan, solution.m), solution
    if fault := fault_in(layout, seen.patterns, solution):
        # Without EM there is still the bootstrap, and where that is silent the starting values.
        sources = np.where(held | np.isnan(m_bootstrap), "default", "bootstrap").astype(object)
        held = np.ones_like(held)
        solution = solve(start, held)
        if fault_in(layout, seen.patterns, solution):
            raise EstimationError(f"{fault} (among pairs of the class '{model.name}'), and so did the starting weights")
        notes.append(f"{fault}. The bootstrap's weights were kept, and the defaults where it had none.")

    labelled = layout.block_totals(seen.labelled_matches)
    m_labels = np.where(labelled > 0, smoothed(layout, seen.labelled_matches, solution.m, _LABEL_SMOOTHING), np.nan)
    if m_from != "em":
        chosen = m_bootstrap if m_from == "bootstrap" else np.where(layout.is_tied, np.nan, m_labels)
        taken = ~np.isnan(chosen) & ~layout.of(*model.fixed) & ~unmeasured
        sources[taken] = m_from
        solution = solve(np.where(taken, chosen, solution.m), held | taken)

    is_thin = (layout.numbers > 0) & (unmeasured | (layout.block_totals(solution.matches) < PSEUDO_PAIRS))
    ordered, disordered = in_order(layout, level_bits(layout, solution.m, u), solution.m, u, is_thin)
    notes += [f"Disagreement on {field} came out above agreement, so it counts for nothing." for field in disordered]
    return Fit(
        m=solution.m,
        u=np.minimum(np.where(layout.rates > 0, u, solution.m / np.exp2(ordered)), 1),
        bits=ordered,
        sources=sources,
        m_bootstrap=m_bootstrap,
        m_em=m_em,
        m_labels=m_labels,
        is_thin=is_thin,
        partners=solution.partners,
        crowd=seen.crowd,
        pairs=seen.pairs,
        iterations=first.iterations,
        is_converged=first.is_converged,
        notes=tuple(notes),
        matches=solution.matches,
    )


def _bootstrap(layout: Layout, patterns: Patterns, usual: Array) -> Array:
    """m among pairs that share both an email and a phone of their own. It says nothing about those fields."""
    work_email, webmail, phone = (patterns.codes[layout.names.index(name)] == 1 for name in CONTACTS)
    sure = (work_email | webmail) & phone
    counts = layout.count(patterns.codes[:, sure], patterns.weights[sure])
    is_measured = (layout.block_totals(counts) >= PSEUDO_PAIRS) & ~layout.of(*CONTACTS) & (layout.numbers > 0)
    return np.where(is_measured, smoothed(layout, counts, usual), np.nan)
