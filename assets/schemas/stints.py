"""Linking within employers."""

from pandera.dtypes import Int64
from pandera.pyarrow import Field

from badgelink.assets.schemas.pairs import Candidates, Pair, Rules, Scores, Weights
from badgelink.assets.schemas.tables import PRIVATE, Bits, Table


class EmployerCandidates(Candidates):
    """Two groups of registrations at one employer that share a blocking key."""

    class Config:
        name = "employer_candidates"
        metadata = PRIVATE


class EmployerRules(Rules):
    """What each blocking rule within employers cost."""

    class Config:
        name = "employer_rules"
        metadata = PRIVATE


class Repeats(Table):
    """A registration that was put with another before blocking."""

    left_key: Int64 = Field(description="The registration that stands for the group.")
    right_key: Int64 = Field(unique=True, description="The one that was put with it.")
    is_decided: bool = Field(
        description="Whether a reviewer joined it. If not, it has the same name, employer and email, and is still "
        "scored."
    )

    class Config:
        name = "repeats"
        metadata = PRIVATE


class EmployerWeights(Weights):
    """One level of one comparison between colleagues. The columns from `pairs` on are the class's, and repeat."""

    class Config:
        name = "employer_weights"
        unique = ["model", "comparison", "level"]


class EmployerScores(Scores):
    """The first score of each repeat and each candidate within an employer. An extra field adds two columns."""

    class Config:
        name = "employer_scores"
        strict = False
        metadata = PRIVATE


class Stints(Table):
    """One registration, with the stint that it belongs to: one person at one employer."""

    registration_key: Int64 = Field(unique=True, description="Joins to `registrations`.")
    stint_key: Int64 = Field(description="The registration that stands for the stint.")

    class Config:
        name = "stints"
        metadata = PRIVATE


class EmployerRescores(Scores):
    """A pair within an employer that was scored again after a side grew."""

    class Config:
        name = "employer_rescores"
        strict = False
        metadata = PRIVATE


class EmployerOutcomes(Pair):
    """What merging within employers made of a pair, unless it was scored again."""

    outcome: str = Field(
        isin=["merged", "apart", "overruled", "open"],
        description="`open`: neither merged nor hopeless, so the two stints are compared again.",
    )
    rival_bits: Bits = Field(nullable=True, description="The discount for other people who fit as well.")

    class Config:
        name = "employer_outcomes"
        metadata = PRIVATE
