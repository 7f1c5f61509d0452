"""The editions of each show, in order."""

from pandera.dtypes import Int16, Int32
from pandera.pyarrow import Field

from badgelink.assets.schemas.exports import InEdition
from badgelink.assets.schemas.tables import PRIVATE, Time


class Editions(InEdition):
    """An edition that has registrations, or is closed. Sort by `edition_year` and `position`, never by name."""

    edition_year: Int16 = Field(description="The year that the edition's name starts with.")
    position: Int32 = Field(ge=1, description="Its place among the show's editions, the earliest first.")
    is_order_known: bool = Field(
        description="False where nothing tells whether it came before or after another edition of its year."
    )
    previous_edition: str = Field(
        nullable=True, description="The show's edition before this one. Null for its first, and where it is not known."
    )
    held_from: Time = Field(
        nullable=True, description="About when it began, by its check-ins, its name or its last registrations."
    )
    has_check_ins: bool = Field(description="Whether anybody is recorded as having come.")
    host_country: str = Field(
        nullable=True,
        description="Where it is held, as `country_key`: from the settings or else where over half of its "
        "registrations are from.",
    )
    final_totals: str = Field(
        nullable=True, description="Once the retention period has closed it, its totals as they stood then, as JSON."
    )

    class Config:
        name = "editions"
        unique = ["show", "edition"]


class PastAttendances(InEdition):
    """How somebody who is still held attended a closed edition whose rows have gone."""

    id_then: str = Field(description="Their person id when the edition closed. It may have been retired since.")
    standing: str = Field(description="As in `attendances`.")

    class Config:
        name = "past_attendances"
        metadata = PRIVATE
