"""The shapes that linking within employers, linking across them and matching scans have in common."""

from collections.abc import Sequence
from typing import Any

from pandera.dtypes import Int8, Int32, Int64
from pandera.pyarrow import Field

from badgelink.assets.linkage.comparisons.comparison import Comparison
from badgelink.assets.linkage.comparisons.declared import BUILT_IN
from badgelink.assets.schemas.tables import Bits, Table

SPLIT_BLOCKS = "Blocks that were too large and were split by a further key."


def compared_on(comparisons: Sequence[Comparison]) -> Any:
    """A model with a `_level` and a `_bits` column for each comparison."""
    columns: dict[str, tuple[type, str]] = {}
    for each in comparisons:
        columns[f"{each.name}_level"] = Int8, f"The level of the {each.field}; see `match_weights`."
        columns[f"{each.name}_bits"] = Bits, "What that is worth."
    fields = {name: Field(nullable=True, description=text) for name, (_, text) in columns.items()}
    return type("Compared", (Table,), fields | {"__annotations__": {name: kind for name, (kind, _) in columns.items()}})


_Compared: Any = compared_on(BUILT_IN)


class Candidates(Table):
    """Pairs that share a blocking key."""

    step: str = Field(
        isin=["employer", "career"], description="`employer` within one employer, `career` across employers."
    )
    rule: str = Field(description="The blocking rule. A pair is listed under the first that proposed it.")
    left_key: Int64 = Field(description="The registration that stands for one side.")
    right_key: Int64 = Field(description="The registration that stands for the other.")


class RulePairs(Table):
    """The pairs that each blocking rule proposed."""

    step: str = Field(
        isin=["employer", "career"], description="`employer` within one employer, `career` across employers."
    )
    rule: str = Field(description="The blocking rule. A pair is listed under the first that proposed it.")
    pairs: Int64 = Field(ge=0, description="Pairs that the rule proposed.")
    new_pairs: Int64 = Field(ge=0, description="Those that belong to this step and that no earlier rule proposed.")


class Rules(RulePairs):
    """What each blocking rule cost."""

    position: Int32 = Field(ge=0, description="The order in which the rules were applied.")
    split_blocks: Int64 = Field(ge=0, description=SPLIT_BLOCKS)


class Weights(Table):
    """The levels of a fitted model."""

    model: str = Field(
        isin=["same employer", "different employers", "employer unknown", "scan"], description="The class of pair."
    )
    comparison: str = Field(description="The stem of its columns in `scored_pairs`.")
    field: str = Field(description="The field's name as shown to people.")
    level: Int8 = Field(ge=0, description="The level's number; 0 is missing.")
    level_name: str = Field(description="The level in words.")
    m: float = Field(ge=0, le=1, description="How often one person's records land here.")
    u: float = Field(ge=0, le=1, description="How often two people's records do.")
    base_bits: float = Field(description="What the level adds to a score, before its value's rarity.")
    is_value_specific: bool = Field(description="Whether a pair's own u comes from the frequency of its value.")
    source: str = Field(isin=["em", "bootstrap", "labels", "default"], description="Where m came from.")
    m_bootstrap: float = Field(
        ge=0, le=1, nullable=True, description="m among pairs that share an email and a phone of their own."
    )
    m_em: float = Field(ge=0, le=1, nullable=True, description="m by expectation maximisation.")
    m_labels: float = Field(ge=0, le=1, nullable=True, description="m among pairs labelled the same.")
    is_thin: bool = Field(description="Whether under 30 pairs stand behind it, so that it leans on its starting value.")
    matches: float = Field(ge=0, description="The candidate pairs on this level that are expected to be matches.")
    pairs: Int64 = Field(ge=0, description="Candidate pairs in the class.")
    partners: float = Field(
        ge=0, description="The matches that a group has in the class. The prior odds are this over `crowd`."
    )
    crowd: float = Field(ge=1, description="The people that a group could be paired with.")
    iterations: Int32 = Field(ge=1, description="Iterations of EM.")
    is_converged: bool = Field(description="Whether EM settled. If not, `note` says what was used instead.")
    note: str = Field(nullable=True, description="What a guard found and did, if anything.")


class Pair(Table):
    """Two groups of registrations, and their score."""

    pair_id: Int64 = Field(unique=True, description="The pair's number in this run.")
    step: str = Field(
        isin=["repeat", "employer", "career"],
        description="`repeat` for rows with one name, employer and email; then `employer`; then `career`.",
    )
    round: Int32 = Field(ge=0, description="The round of merging within the step.")
    left_key: Int64 = Field(description="The registration that stands for one side.")
    right_key: Int64 = Field(description="The registration that stands for the other.")
    score_bits: Bits = Field(description="The posterior log-odds before any discount for rivals.")


class Scores(_Compared, Pair):
    """A pair with the parts of its score."""

    model: str = Field(
        isin=["same employer", "different employers", "employer unknown", "scan"], description="The class of pair."
    )
    left_rows: Int32 = Field(ge=1, description="Registrations that the left side held then.")
    right_rows: Int32 = Field(ge=1, description="Registrations that the right side held then.")
    prior_bits: Bits = Field(nullable=True, description="The prior log-odds.")
    name_overlap_bits: Bits = Field(
        nullable=True, description="The discount for a first name, surname and country that go together."
    )
