"""What the registrations say about their own values."""

from pandera.dtypes import Float32, Int32, Int64
from pandera.pyarrow import Field

from badgelink.assets.schemas.tables import Table


class RegistrationCodes(Table):
    """One registration as the linker reads it. Each value is a code, and -1 is none. An extra field adds a column."""

    registration_key: Int64 = Field(unique=True, description="Joins to `registrations`.")
    position: Int32 = Field(ge=0, description="Its place in an order that puts namesakes side by side.")
    day: Int32 = Field(
        description="When it was made, in days since 1970; or else the middle of its edition's year. -1 for a contact."
    )
    given: Int32 = Field(ge=-1, description="The code of its first name, turned round if it was typed as the surname.")
    surname: Int32 = Field(ge=-1, description="The code of its surname.")
    employer: Int32 = Field(ge=-1, description="The code of its employer, as in `employers`.")
    email: Int32 = Field(ge=-1, description="The code of its whole email address.")
    company: Int32 = Field(ge=-1, description="The code of its company name.")
    domain: Int32 = Field(ge=-1, description="The code of its email domain, as typed.")
    suffix: Int32 = Field(ge=-1, description="The code of its Sr, Jr or the like.")
    nickname: Int32 = Field(ge=-1, description="The code of a nickname that it gives beside its name.")
    mailbox: Int32 = Field(ge=-1, description="The code of its email's part before the @.")
    phone: Int32 = Field(ge=-1, description="The code of its phone number.")
    show: Int32 = Field(ge=-1, description="The code of its show.")
    edition: Int32 = Field(ge=-1, description="The code of its edition.")
    middle: Int32 = Field(ge=-1, description="The code of its middle initial.")
    title: Int32 = Field(ge=-1, description="The code of its job title.")
    function: Int32 = Field(ge=-1, description="The code of its job function.")
    postcode: Int32 = Field(ge=-1, description="The code of its postcode.")
    city: Int32 = Field(ge=-1, description="The code of its city.")
    country: Int32 = Field(ge=-1, description="The code of its country.")
    attendee_type: Int32 = Field(ge=-1, description="The code of its attendee type.")
    is_placeholder: bool = Field(description="Whether it holds a seat for somebody unknown.")
    has_own_email: bool = Field(
        description="False when the email is missing, is an inbox that several people use, or is somebody else's."
    )
    given_in_country_overlap: Float32 = Field(
        le=0, description="The discount in bits for a first name that is commoner in its country."
    )
    surname_in_country_overlap: Float32 = Field(le=0, description="The same for the surname.")
    whole_in_country_overlap: Float32 = Field(
        le=0, description="The discount for a whole name that is commoner than its parts suggest."
    )
    country_overlap: Float32 = Field(
        description="The bits of the country itself, which offset those where a pair's countries do not agree."
    )

    class Config:
        name = "registration_codes"
        strict = False


class FieldValues(Table):
    """One value that some registration holds, with its code. Companies and domains are in `employers`."""

    field: str = Field(description="The column of `registration_codes` that the code is used in.")
    code: Int32 = Field(ge=0, description="The value's code.")
    value: str = Field(description="The value, normalised.")
    people: Int32 = Field(
        ge=0, nullable=True, description="How many people have it, for a field that is weighed by frequency."
    )

    class Config:
        name = "field_values"
        unique = ["field", "code"]


class ColleagueCounts(Table):
    """How common one value is among one employer's people."""

    field: str = Field(description="The column of `registration_codes` that the code is used in.")
    code: Int32 = Field(ge=0, description="The value's code.")
    employer: Int32 = Field(ge=0, description="The employer, as in `employers`.")
    people: Int32 = Field(ge=1, description="Its people who have the value.")
    colleagues: Int32 = Field(ge=1, description="Its people who have any value in the field.")

    class Config:
        name = "colleague_counts"


class Employers(Table):
    """One company name or email domain, with the employer that it belongs to."""

    field: str = Field(isin=["company", "domain"], description="Which of the two it is.")
    code: Int32 = Field(ge=0, description="The value's code.")
    value: str = Field(description="The value, normalised.")
    employer: Int32 = Field(
        ge=0, nullable=True, description="The employer's number in this run. Null for a public domain, such as webmail."
    )
    employer_people: Int64 = Field(
        ge=0, nullable=True, description="The employer's head count, over all its names and domains."
    )
    people: Int32 = Field(ge=0, nullable=True, description="For a company name, its count in `employer_frequencies`.")
    meant_code: Int32 = Field(ge=0, nullable=True, description="For a mistyped domain, the one that was meant.")

    class Config:
        name = "employers"
        unique = ["field", "code"]


class SharedContacts(Table):
    """An email or phone that is evidence of a workplace and not of a person: a shared inbox, an assistant, a
    switchboard.
    """

    field: str = Field(isin=["email", "phone"], description="Which of the two it is.")
    code: Int32 = Field(ge=0, description="The value's code.")
    value: str = Field(description="The value, normalised.")
    registrations: Int64 = Field(ge=1, description="How many registrations give it.")
    has_owner: bool = Field(description="Whether it is still one person's own, as an assistant's address is.")

    class Config:
        name = "shared_contacts"
        unique = ["field", "code"]


class NameVariants(Table):
    """A name and another form of it, as learnt from the registrations."""

    field: str = Field(isin=["given", "surname"], description="The part of the name.")
    code: Int32 = Field(ge=0, description="The value's code.")
    value: str = Field(description="The value, normalised.")
    variant_code: Int32 = Field(ge=0, description="The other form's code.")
    variant: str = Field(description="The other form.")
    kind: str = Field(
        isin=["nickname", "part"],
        description="`nickname`: the two keep turning up under one address. `part`: half of a double name, or a Latin "
        "spelling.",
    )

    class Config:
        name = "name_variants"


class DependenceAudit(Table):
    """Two fields, how far they agree together, and what the model does about it."""

    first_field: str = Field(description="One field.")
    second_field: str = Field(description="The other.")
    agree_given_match: float = Field(
        ge=0, le=1, description="How often the second agrees when the first does, for one person."
    )
    agree_given_non_match: float = Field(ge=0, le=1, description="The same for two people.")
    overstated_bits: float = Field(
        ge=-50,
        le=50,
        description="What a plain sum would overstate when both agree: log2(m_first / u_first) + "
        "log2(m_second / u_second) - log2(m_both / u_both). Zero where `is_thin`.",
    )
    m_first: float = Field(ge=0, le=1, description="How often the first field agrees, for one person.")
    m_second: float = Field(ge=0, le=1, description="How often the second does.")
    m_both: float = Field(ge=0, le=1, description="How often both do.")
    u_first: float = Field(ge=0, le=1, description="How often the first field agrees, for two people.")
    u_second: float = Field(ge=0, le=1, description="How often the second does.")
    u_both: float = Field(ge=0, le=1, description="How often both do.")
    remedy: str = Field(isin=["none", "combine", "drop", "mixture"], description="What the model does.")
    reason: str = Field(description="Why.")
    is_thin: bool = Field(
        description="Whether under 30 pairs could be measured, so that the cell is pooled with pairs at large."
    )
    both_bits: float = Field(
        nullable=True,
        description="What agreement on both is worth, measured together. This and the next three are null where they "
        "cannot be measured.",
    )
    first_only_bits: float = Field(nullable=True, description="What agreement on the first alone is worth.")
    second_only_bits: float = Field(nullable=True, description="What agreement on the second alone is worth.")
    neither_bits: float = Field(nullable=True, description="What agreement on neither is worth.")

    class Config:
        name = "dependence_audit"


class Comparisons(Table):
    """One comparison that the model uses on registrations, as the dependence audit left it."""

    position: Int32 = Field(ge=0, description="Its place among the columns of `scored_pairs`.")
    comparison: str = Field(description="The stem of its columns in `scored_pairs`.")
    field: str = Field(description="The field's name as shown to people.")
    kind: str = Field(
        isin=["identifier", "date", "text", "category"],
        nullable=True,
        description="For an extra field, its kind in the settings.",
    )
    depends_on: str = Field(
        nullable=True, description="The comparisons, with spaces between, by whose agreement it is weighed apart."
    )
    note: str = Field(nullable=True, description="A notice about the choice as a whole, on every row.")

    class Config:
        name = "comparisons"
        unique = ["comparison"]
