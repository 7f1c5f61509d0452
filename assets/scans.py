"""Matching badge scans to the people of their edition."""

import pyarrow as pa

from badgelink.assets.linkage.arrays.columns import Tables
from badgelink.assets.linkage.model.model_tables import (
    weight_table,
)
from badgelink.assets.linkage.model.models import SCANS
from badgelink.assets.linking import MATCHING, Parents, load_people, match_rows, matcher_for
from badgelink.assets.schemas import scans as models
from badgelink.assets.working.linking_assets import linking_asset


@linking_asset(models.ScanWeights, parents=[*MATCHING, "scans"], group="scans")
def scan_weights(parents: Parents) -> Tables:
    """Estimates what each level is worth between a scan and a person. Empty without scans."""
    matcher = matcher_for(parents, load_people(parents), scans := parents.read("scans"))
    weights = weight_table(matcher.comparer.layout, {SCANS: matcher.fit()})
    return {"scan_weights": weights if len(scans) else weights.slice(0, 0)}


@linking_asset(
    models.ScanCandidates, models.DecisionConflicts, parents=[*MATCHING, "scans", "scan_weights"], group="scans"
)
def scan_candidates(parents: Parents, decisions: pa.Table) -> Tables:
    """Ranks the people whom each scan may belong to, and lists the decisions that cannot hold."""
    return match_rows(parents, load_people(parents), parents.read("scans"), decisions)
