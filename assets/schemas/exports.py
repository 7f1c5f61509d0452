"""The rows of the exports, with the account of every file."""

from pandera.dtypes import Int16, Int32, Int64
from pandera.pyarrow import Field

from badgelink.assets.schemas.tables import PRIVATE, Table, Texts, Time


class InEdition(Table):
    """A row that belongs to one edition."""

    show: str = Field(description="The show's folder name.")
    edition: str = Field(description="The edition's folder name, which starts with its year.")


class Details(InEdition):
    """What a registration and a scan may both say of a person."""

    source_file: str = Field(description="The file's path within the data folder.")
    source_line: Int32 = Field(ge=1, description="The line of the file, or row of the sheet, on which the row starts.")
    badge_id: str = Field(nullable=True, description="The number on the badge.")
    first_name: str = Field(nullable=True, description="Given names, as typed.")
    last_name: str = Field(nullable=True, description="Surname, as typed.")
    full_name: str = Field(nullable=True, description="The whole name, where the file has it in one column.")
    email: str = Field(nullable=True, description="Email address, as typed.")
    phone: str = Field(nullable=True, description="Phone number, as typed. Null where a spreadsheet has rounded it.")
    company: str = Field(nullable=True, description="Employer, as typed.")
    job_title: str = Field(nullable=True, description="Job title, as typed.")
    city: str = Field(nullable=True, description="City, as typed.")
    postcode: str = Field(nullable=True, description="Postcode, as typed.")
    country: str = Field(nullable=True, description="Country, as typed.")
    registration_id: str = Field(
        nullable=True, description="The id of the registration that was scanned, where the file gives it."
    )


class RawRegistrations(Details):
    """One row per accepted registration, as the export gave it. Text is trimmed, and a blank is null."""

    registration_key: Int64 = Field(
        description="Stays with the registration through renumbering, corrections and renames."
    )
    attendee_type: str = Field(nullable=True, description="The kind of ticket or attendee, as typed.")
    seniority: str = Field(nullable=True, description="The level that the person declared, as typed.")
    status: str = Field(nullable=True, description="The registration's status, as typed.")
    has_consent: bool = Field(
        nullable=True,
        description="Whether the row allows sharing details with exhibitors, or withholds them. Null where it does "
        "neither.",
    )
    is_cancelled: bool = Field(
        description="Whether the registration was cancelled, refunded or declined, or was never completed."
    )
    is_checked_in: bool = Field(
        nullable=True, description="Whether the person checked in. Null where the file does not record check-ins."
    )
    registered_at: Time = Field(nullable=True, description="When the registration was made.")
    checked_in_at: Time = Field(nullable=True, description="When the person checked in.")
    extras: Texts = Field(
        nullable=True,
        description="One value for each heading under [extra], in sorted order, with dates as YYYY-MM-DD. Null "
        "without [extra].",
    )
    is_consent_unclear: bool = Field(
        nullable=True,
        description="Whether the row withholds details only because a question or an answer was not understood. Null "
        "where it withholds none.",
    )
    has_marketing_consent: bool = Field(
        nullable=True,
        description="Whether the row allows the organiser's own marketing, or refuses it. Null where it does neither.",
    )
    answered_at: Time = Field(
        nullable=True, description="The latest date that the row gives for a consent or a refusal."
    )
    has_buying_authority: bool = Field(
        nullable=True, description="The answer to a question on purchasing authority. Null where none says yes or no."
    )
    days_attended: Int16 = Field(
        nullable=True, ge=0, description="The days on which the ticket was used. Null without a gate log."
    )
    carried: str = Field(nullable=True, description="The [carry] values, as a JSON object by name.")

    class Config:
        name = "raw_registrations"
        unique = ["show", "edition", "registration_id"]
        metadata = PRIVATE


class RawScans(Details):
    """One row per accepted badge scan, as the exhibitor's file gave it."""

    exhibitor: str = Field(
        description="The scan file's name without its extension or, in a file of several exhibitors, the name in the "
        "row."
    )
    scan_id: str = Field(
        description="The file's own id, or one derived from the row. Unique within the exhibitor's scans."
    )
    scan_key: Int64 = Field(description="Stays with the scan through renumbering, corrections and renames.")
    scanned_at: Time = Field(nullable=True, description="When the badge was scanned.")
    own_columns: str = Field(
        nullable=True, description="The exhibitor's own cells, such as a rating and notes, as a JSON object by heading."
    )

    class Config:
        name = "raw_scans"
        unique = ["show", "edition", "exhibitor", "scan_id"]
        metadata = PRIVATE


class RejectedRows(InEdition):
    """One row per row that was set aside."""

    source_file: str = Field(description="The file's path within the data folder.")
    source_line: Int32 = Field(ge=1, description="The line of the file, or row of the sheet, on which the row starts.")
    reason: str = Field(description="Why the row was set aside. It holds no personal details.")
    is_seat: bool = Field(
        nullable=True, description="True for a ticket that stands and has no name. It counts as an admission."
    )
    attendee_type: str = Field(nullable=True, description="A seat's kind of ticket, as typed.")
    is_checked_in: bool = Field(nullable=True, description="Whether a seat was used. Null where no file says.")
    days_attended: Int16 = Field(nullable=True, ge=0, description="On how many days. Null without a gate log.")

    class Config:
        name = "rejected_rows"
        unique = ["source_file", "source_line"]


class SourceFiles(InEdition):
    """One row per file in an edition's folder. Rows read equal rows accepted plus rows rejected."""

    source_file: str = Field(description="The file's path within the data folder.")
    kind: str = Field(
        isin=["registrations", "scans", "checkins", "other"],
        description="What the file holds. A file of kind `other` was not read.",
    )
    exhibitor: str = Field(
        nullable=True,
        description="Whose scans the file holds. Null for a file of several exhibitors, and for any other kind.",
    )
    rows_read: Int32 = Field(ge=0, description="Rows below the headings, not counting empty ones.")
    rows_accepted: Int32 = Field(ge=0, description="Rows that became registrations, scans or check-ins.")
    rows_rejected: Int32 = Field(ge=0, description="Rows that went to rejected_rows.")
    columns_read: str = Field(
        nullable=True, description="How the columns were understood, as a list of `heading -> field`."
    )
    columns_ignored: str = Field(nullable=True, description="The headings that were not used.")
    note: str = Field(
        nullable=True, description="Why the file was not read, or what else its owner should know about it."
    )

    class Config:
        name = "source_files"
        unique = ["source_file"]


class RunInfo(Table):
    """One row that says when this warehouse was built, from what, and with which settings."""

    version: str = Field(description="The version of badgelink.")
    data_folder: str = Field(description="The folder that was read.")
    settings: str = Field(description="The settings as used, in JSON, with `--merge-at` applied.")
    merge_at: float = Field(ge=0, le=1, nullable=True, description="The probability from which a pair is merged.")
    review_at: float = Field(ge=0, le=1, nullable=True, description="The probability from which a pair goes to review.")
    built_at: Time = Field(nullable=True, description="When the run started, in UTC.")
    stray_files: Texts = Field(nullable=True, description="Files that belong to no edition, and so were not read.")
    editions_not_loaded: Texts = Field(
        nullable=True, description="Editions that were broken or had lost rows, and kept their last good ones."
    )

    class Config:
        name = "run_info"


class OwnWords(Table):
    """One row for each entry under `[titles]` or `[attendee_types]` in the settings."""

    setting: str = Field(isin=["titles", "attendee_types"], description="The section that it stands in.")
    typed: str = Field(description="The job title or attendee type.")
    seniority: str = Field(nullable=True, description="The seniority that it is given.")
    role: str = Field(nullable=True, description="The role that it is given.")

    class Config:
        name = "own_words"


LOADED = (RawRegistrations, RawScans, RejectedRows, SourceFiles)  # what loading an edition gives
