"""Linking stints across employers into people, who then get ids that last."""

import pyarrow as pa

from badgelink.assets.intake.opt_outs import read_opt_outs
from badgelink.assets.linkage import careers as across_employers
from badgelink.assets.linkage.arrays.columns import Tables
from badgelink.assets.linkage.model.bits import least_score
from badgelink.assets.linkage.model.fitting import Fitter
from badgelink.assets.linkage.model.model_tables import (
    weight_table,
)
from badgelink.assets.linking import COMPARING, WEIGHTS, Parents
from badgelink.assets.normalising import normalise
from badgelink.assets.schemas import people as models
from badgelink.assets.schemas.tables import arrow_schema
from badgelink.assets.store import refusals
from badgelink.assets.store.identity.person_ids import assign_person_ids
from badgelink.assets.store.opt_outs import apply_opt_outs
from badgelink.assets.working.linking_assets import linking_asset
from badgelink.assets.working.steps import table_asset
from badgelink.assets.working.work import Work


@linking_asset(
    models.CareerCandidates, models.CareerRules, parents=[*COMPARING, "stints", "employer_outcomes"], group="people"
)
def career_candidates(parents: Parents) -> Tables:
    """Finds the pairs of stints worth comparing, and adds those that were left open."""
    return across_employers.find_candidates(parents.comparer(), parents.read)


@linking_asset(
    models.CareerWeights, parents=[*COMPARING, "stints", "career_candidates", "employer_weights"], group="people"
)
def career_weights(parents: Parents, m_from: str, labels: pa.Table) -> Tables:
    """Estimates what each level is worth across employers, or with none known."""
    comparer = parents.comparer()
    fits = across_employers.fit_weights(Fitter(comparer, labels, m_from), parents.read)
    return {"career_weights": weight_table(comparer.layout, fits)}


@linking_asset(
    models.CareerScores,
    parents=[*COMPARING, "stints", "employer_outcomes", "career_candidates", *WEIGHTS],
    group="people",
)
def career_scores(parents: Parents) -> Tables:
    """Scores the candidate pairs of stints."""
    comparer = parents.comparer()
    return across_employers.score_candidates(comparer, parents.weights(comparer, *WEIGHTS), parents.read)


@linking_asset(
    models.Merges,
    models.Clusters,
    models.PairOutcomes,
    models.CareerRescores,
    models.LaterCandidates,
    models.BlockingRules,
    parents=[
        *(*COMPARING, *WEIGHTS, "stints", "employer_outcomes", "career_scores"),
        *("employer_candidates", "employer_rules", "career_candidates", "career_rules"),
    ],
    group="people",
)
def merges(parents: Parents, merge_at: float, review_at: float, decisions: pa.Table) -> Tables:
    """Merges stints into people from the stored scores."""
    comparer = parents.comparer()
    weights = parents.weights(comparer, *WEIGHTS)
    return across_employers.merge(comparer, weights, parents.read, decisions, least_score(merge_at), review_at)


@table_asset(
    models.RegistrationPeople,
    models.PersonRedirects,
    parents=["registrations", "clusters"],
    group="people",
    uses=["labels"],
)
def person_ids(work: Work) -> Tables:
    """Gives each cluster the id that its registrations had before, or a new one."""
    return assign_person_ids(work.warehouse, work.db, work.db.table("clusters").to_arrow_table())


@table_asset(
    models.OptOuts, parents=["registrations", "registration_people", "pins"], group="people", uses=["opt-outs"]
)
def opt_outs(work: Work) -> Tables:
    """Finds the people whom the opt-out lists name, and stores their refusals."""
    if not len(listed := read_opt_outs(work.data, work.settings)):
        return {"opt_outs": arrow_schema(models.OptOuts.to_schema()).empty_table()}
    return {"opt_outs": apply_opt_outs(work.warehouse, work.db, normalise(listed))}


@table_asset(
    models.RememberedRefusals,
    parents=["registrations", "registration_people", "person_redirects", "opt_outs"],
    group="people",
    uses=["store"],
)
def remembered_refusals(work: Work) -> Tables:
    """Puts every refusal in the store under the person whose row it came from."""
    return {"remembered_refusals": refusals.remembered_refusals(work.warehouse, work.db)}
