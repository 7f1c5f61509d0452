"""A disclosure as a page for the person, and the same facts as JSON."""

import json
from pathlib import Path

from badgelink.app.disclosure.gathering import Disclosure
from badgelink.assets.files import replacing
from badgelink.assets.reports.pages import write_page

# Each list of the disclosure, in the order of the page: its heading, and what it is.
_SECTIONS = {
    "merged_record": ("Your record", "The best current value of each detail, taken from your registrations."),
    "registrations": ("Your registrations", "Each as it was read, with the file and line that it came from."),
    "contacts": ("Entries in contact lists", "As read from the organiser's CRM or mailing lists."),
    "scans": ("Scans of your badge", "What exhibitors recorded at their stands, with any notes of their own."),
    "standing_consents": ("Consents that stand", "Your answer on each registration is shown with it, above."),
    "refusals": ("Refusals", "A refusal is remembered until you say yes again."),
    "opt_out_lists": ("Opt-out lists that name you", "While one does, your details go to no exhibitor and no mailing."),
    "given_to_exhibitors": ("Exhibitors who were given your details", "Each time that a file was written for one."),
    "derived_values": ("What was worked out about you", "Your role and seniority at each edition, and from what."),
    "employers": ("Your employers", "The companies that you registered from, by name or by email address."),
    "pinned_values": ("Details that the organiser set", "Until withdrawn, each replaces what your registrations say."),
    "past_attendances": ("Old editions that you attended", "Kept so that you still count as a returning visitor."),
    "merges": (
        "Why your registrations count as one person's",
        "Evidence is counted in bits. Each bit doubles the odds that two registrations are one person's.",
    ),
    "decisions": ("Decisions by a reviewer", "Where a person judged whose a registration or a scan is."),
    "attendance": ("How you were counted", "Whether you counted as a visitor at each edition, and as a returning one."),
    "matching_keys": ("Simplified spellings", "The forms in which your details are compared."),
    "former_ids": ("Former ids", "Ids that you had before two records were merged."),
}


def write_disclosure(disclosure: Disclosure, folder: Path) -> list[Path]:
    page, data = (folder / f"disclosure-{disclosure.name}.{suffix}" for suffix in ("html", "json"))
    write_page("disclosure.html", page, facts=disclosure.facts, sections=_SECTIONS)
    with replacing(data) as draft:
        draft.write_text(json.dumps(disclosure.facts, default=str, ensure_ascii=False, indent=1), encoding="utf-8")
    return [page, data]
