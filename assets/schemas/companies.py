"""Companies, and the values that the organiser pinned."""

from pandera.dtypes import Int64
from pandera.pyarrow import Field

from badgelink.assets.schemas.tables import PRIVATE, Table, Texts


class Companies(Table):
    """One row per company, over all its spellings, domains and former names."""

    company_id: str = Field(unique=True, description="Lasts from run to run.")
    name: str = Field(description="The best spelling of its current name.")
    spellings: Texts = Field(description="Its name in every way that it was typed, the commonest first.")
    domains: Texts = Field(description="The email domains of its people, the commonest first. No webmail.")
    former_ids: Texts = Field(description="The ids of companies that have been joined to it.")

    class Config:
        name = "companies"


class RegistrationCompanies(Table):
    """One row for each registration whose company name or work email tells its company."""

    registration_key: Int64 = Field(unique=True, description="Joins to `registrations`.")
    company_id: str = Field(description="Joins to `companies`.")

    class Config:
        name = "registration_companies"


class Pins(Table):
    """One row for each person with a value that the organiser pinned."""

    person_id: str = Field(unique=True, description="The person.")
    pinned_email: str = Field(nullable=True, description="Their email.")
    pinned_company: str = Field(nullable=True, description="Their employer's name.")
    pinned_company_id: str = Field(nullable=True, description="That employer in `companies`.")
    pinned_job_title: str = Field(nullable=True, description="Their job title.")

    class Config:
        name = "pins"
        metadata = PRIVATE
