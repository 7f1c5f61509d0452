"""Linking within each employer, where colleagues set the odds. The result is a stint: one person at one employer."""

from dataclasses import replace

import pyarrow as pa

from badgelink.assets.linkage import stints as within_employers
from badgelink.assets.linkage.arrays.columns import Tables
from badgelink.assets.linkage.model.bits import least_score
from badgelink.assets.linkage.model.fitting import Fitter
from badgelink.assets.linkage.model.model_tables import (
    weight_table,
)
from badgelink.assets.linkage.model.models import COLLEAGUES
from badgelink.assets.linking import COMPARING, Parents
from badgelink.assets.schemas import stints as models
from badgelink.assets.working.linking_assets import linking_asset


@linking_asset(models.EmployerCandidates, models.EmployerRules, models.Repeats, parents=COMPARING, group="stints")
def employer_candidates(parents: Parents, decisions: pa.Table) -> Tables:
    """Finds the pairs worth comparing within each employer, after collapsing repeats."""
    return within_employers.find_candidates(parents.comparer(), decisions)


@linking_asset(models.EmployerWeights, parents=[*COMPARING, "repeats", "employer_candidates"], group="stints")
def employer_weights(parents: Parents, m_from: str, labels: pa.Table) -> Tables:
    """Estimates what each level is worth between colleagues."""
    comparer = parents.comparer()
    fit = within_employers.fit_weights(Fitter(comparer, labels, m_from), parents.read)[COLLEAGUES]
    notices = parents.read("comparisons", "note")["note"].drop_null().unique().to_pylist()
    return {"employer_weights": weight_table(comparer.layout, {COLLEAGUES: replace(fit, notes=(*fit.notes, *notices))})}


@linking_asset(
    models.EmployerScores, parents=[*COMPARING, "repeats", "employer_candidates", "employer_weights"], group="stints"
)
def employer_scores(parents: Parents) -> Tables:
    """Scores the repeats and the candidates within employers."""
    comparer = parents.comparer()
    return within_employers.score_candidates(comparer, parents.weights(comparer, "employer_weights"), parents.read)


@linking_asset(
    models.Stints,
    models.EmployerRescores,
    models.EmployerOutcomes,
    parents=[*COMPARING, "repeats", "employer_weights", "employer_scores"],
    group="stints",
)
def stints(parents: Parents, merge_at: float, decisions: pa.Table) -> Tables:
    """Merges in rounds from the stored scores, into one person at one employer."""
    comparer = parents.comparer()
    weights = parents.weights(comparer, "employer_weights")
    return within_employers.merge(comparer, weights, parents.read, decisions, least_score(merge_at))
