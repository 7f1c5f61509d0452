"""The names that the input folder is described in: its settings file, and the fields that a column can hold."""

SETTINGS_FILE = "badgelink.toml"
CONTACTS = "contacts"  # the folder of CRM exports, whose rows are stored as if it were a show

DETAILS = (
    "badge_id",
    "first_name",
    "last_name",
    "full_name",
    "email",
    "phone",
    "company",
    "job_title",
    "city",
    "postcode",
    "country",
)
NAMES = ("first_name", "last_name", "full_name")
REGISTRATION_FIELDS = (
    "registration_id",
    *DETAILS,
    "attendee_type",
    "seniority",
    "buying_authority",
    "status",
    "consent",
    "registered_at",
    "checked_in_at",
)
CONTACT_FIELDS = ("registration_id", *DETAILS, "seniority", "consent", "registered_at")
SCAN_FIELDS = ("scan_id", *DETAILS, "scanned_at", "registration_id", "exhibitor")
FIELDS = tuple(dict.fromkeys(REGISTRATION_FIELDS + SCAN_FIELDS))
