"""Linking across employers, and the ids of the people found."""

from pandera.dtypes import Int16, Int32, Int64
from pandera.pyarrow import Field

from badgelink.assets.schemas.pairs import SPLIT_BLOCKS, Candidates, RulePairs, Rules, Scores, Weights
from badgelink.assets.schemas.tables import PRIVATE, Bits, Table, Time


class CareerCandidates(Candidates):
    """Two stints that share a blocking key, or that merging within an employer left open."""

    class Config:
        name = "career_candidates"
        metadata = PRIVATE


class CareerRules(Rules):
    """What each blocking rule across employers cost."""

    class Config:
        name = "career_rules"
        metadata = PRIVATE


class CareerWeights(Weights):
    """As `employer_weights`, for stints at different employers or with none."""

    class Config:
        name = "career_weights"
        unique = ["model", "comparison", "level"]


class CareerScores(Scores):
    """The first score of each candidate pair of stints. An extra field adds two columns."""

    class Config:
        name = "career_scores"
        strict = False
        metadata = PRIVATE


class Merges(Table):
    """One link that was made. A person of n registrations has n - 1 of them."""

    pair_id: Int64 = Field(
        nullable=True, description="The evidence, in `scored_pairs`; null for a reviewer's decision."
    )
    step: str = Field(
        isin=["decision", "repeat", "employer", "career"], description="As in `scored_pairs`, or `decision`."
    )
    round: Int32 = Field(ge=0, description="The round of merging within the step.")
    left_key: Int64 = Field(description="The registration that stands for one side.")
    right_key: Int64 = Field(description="The registration that stands for the other.")
    match_bits: Bits = Field(nullable=True, description="The posterior log-odds.")
    match_probability: float = Field(ge=0, le=1, description="The probability that both sides are one person.")

    class Config:
        name = "merges"


class Clusters(Table):
    """One registration, with the cluster that its person id is made from."""

    registration_key: Int64 = Field(unique=True, description="Joins to `registrations`.")
    cluster_key: Int64 = Field(description="The registration that stands for the person.")
    stint_key: Int64 = Field(description="The registration that stands for the stint.")
    has_own_email: bool = Field(
        description="False when the email is missing, is an inbox that several people use, or is somebody else's."
    )
    has_own_phone: bool = Field(description="False when the phone is missing, or is a number that several people use.")

    class Config:
        name = "clusters"


class PairOutcomes(Table):
    """What finally came of a pair, in either half of linking, unless it was scored again."""

    pair_id: Int64 = Field(unique=True, description="The pair's number in this run.")
    outcome: str = Field(
        isin=["merged", "review", "apart", "overruled", "superseded"],
        description="`overruled`: a reviewer said different. `superseded`: the two were joined later, on more "
        "evidence.",
    )
    rival_bits: Bits = Field(nullable=True, description="The discount for other people who fit as well.")
    match_bits: Bits = Field(nullable=True, description="The posterior log-odds.")
    match_probability: float = Field(ge=0, le=1, description="The probability that both sides are one person.")

    class Config:
        name = "pair_outcomes"
        metadata = PRIVATE


class CareerRescores(Scores):
    """A pair of stints or clusters that was scored while merging across employers."""

    class Config:
        name = "career_rescores"
        strict = False
        metadata = PRIVATE


class LaterCandidates(Candidates):
    """A pair found by blocking again, where merging across employers had pooled most stints."""

    class Config:
        name = "later_candidates"
        metadata = PRIVATE


class BlockingRules(RulePairs):
    """What each blocking rule cost and what it found."""

    merges: Int64 = Field(ge=0, description="New pairs that ended up in one person.")
    split_blocks: Int64 = Field(ge=0, description=SPLIT_BLOCKS)

    class Config:
        name = "blocking_rules"


class RegistrationPeople(Table):
    """One row per registration, with the person it belongs to."""

    show: str = Field(description="The show's folder.")
    edition: str = Field(description="The edition's folder.")
    registration_id: str = Field(description="The registration's own id, unique within its edition.")
    registration_key: Int64 = Field(unique=True, description="Joins to `registrations`.")
    person_id: str = Field(description="The person's id, which lasts from run to run.")
    stint_key: Int64 = Field(nullable=True, description="Shared by this person's registrations at one employer.")
    has_own_email: bool = Field(description="False when the email is missing, or is an inbox that several people use.")
    has_own_phone: bool = Field(description="False when the phone is missing, or is a number that several people use.")

    class Config:
        name = "registration_people"


class PersonRedirects(Table):
    """One row per id that a merge retired. Chains are flattened, so one look-up is enough."""

    old_person_id: str = Field(unique=True, description="The retired id.")
    person_id: str = Field(description="The id to use instead.")

    class Config:
        name = "person_redirects"


class OptOuts(Table):
    """One row for each person and each line of an opt-out list that names them."""

    person_id: str = Field(description="The person.")
    source_file: str = Field(description="The list's path within the data folder.")
    source_line: Int32 = Field(ge=1, description="The line of the list.")

    class Config:
        name = "opt_outs"


class RememberedRefusals(Table):
    """Every refusal that was ever read, whether or not its row is still in the input, under each person whose it may
    be.
    """

    person_id: str = Field(description="The person.")
    purpose: str = Field(isin=["sharing", "marketing"], description="What was refused.")
    refusal_year: Int16 = Field(description="The year of the latest edition that it covers.")
    refused_at: Time = Field(nullable=True, description="When they refused, as far as is known.")

    class Config:
        name = "remembered_refusals"
        metadata = PRIVATE
