"""Matching scans to people."""

from typing import Any

from pandera.dtypes import Int32, Int64
from pandera.pyarrow import Field

from badgelink.assets.linkage.comparisons.declared import FOR_SCANS
from badgelink.assets.schemas.pairs import Weights, compared_on
from badgelink.assets.schemas.tables import Bits, Table

_Compared: Any = compared_on(FOR_SCANS)


class ScanWeights(Weights):
    """As `employer_weights`, for a scan and a person. Empty where there are no scans."""

    class Config:
        name = "scan_weights"
        unique = ["model", "comparison", "level"]


class ScanCandidates(_Compared):
    """A scan and one person it may belong to. What a scan's probabilities leave of 1 is the chance that its owner
    never registered.
    """

    scan_key: Int64 = Field(description="Joins to `scans`.")
    registration_key: Int64 = Field(description="The person's registration for that edition.")
    rank: Int32 = Field(ge=1, description="1 for the best candidate.")
    is_decided: bool = Field(description="Whether a reviewer, and not the bits, set the probability.")
    match_probability: float = Field(ge=0, le=1, description="The probability that both sides are one person.")
    match_bits: Bits = Field(nullable=True, description="The posterior log-odds.")
    prior_bits: Bits = Field(nullable=True, description="The prior log-odds.")
    rival_bits: Bits = Field(nullable=True, description="The discount for other people who fit as well.")
    name_overlap_bits: Bits = Field(
        nullable=True, description="The discount for a first name, surname and country that go together."
    )

    class Config:
        name = "scan_candidates"
        unique = ["scan_key", "rank"]


class DecisionConflicts(Table):
    """A link asked for by a decision that could not be applied. The decision itself is kept."""

    left_key: Int64 = Field(description="The registration that stands for one side.")
    right_key: Int64 = Field(description="The registration that stands for the other.")
    is_same: bool = Field(description="What was decided.")
    reason: str = Field(description="Why it could not be applied.")

    class Config:
        name = "decision_conflicts"
