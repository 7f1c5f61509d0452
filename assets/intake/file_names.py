"""What a file's name says about its list. Vendors call an export anything, and other lists lie beside it."""

import re

from badgelink.assets.text import plain

_OF_ATTENDEES = re.compile(
    "registr|attendee|attendance|visitor|participant|delegate|teilnehmer|besucher|anmeldung|visiteur|inscri|iscri"
    "|asistente|visitante|partecipant|visitator|deelnemer|bezoeker"
)
# People who did not register, or did something else than register. These words win over those above.
_OF_OTHERS = re.compile(
    "speaker|referent|exhibitor|aussteller|exposant|expositor|espositor|sponsor|supplier|staff|crew|volunteer"
    "|invit|einladung|uitnodig|prospect|target|mailing|newsletter|subscri|abmeld|suppress|contact|kontakt|survey"
    "|feedback|(opt|opted).?(out|in)|(wait|waiting|black|block).?list|warteliste|no.?show|check.?in"
    "|(?<![a-z])(press|presse|crm|leads?|scans?|banned)(?![a-z])"
)


def says_registrations(name: str) -> bool:
    """The name by which the manual asks for an export. Nothing overrules it."""
    return name.lower().startswith("registrations")


def says_gate_log(name: str) -> bool:
    return bool(re.match("check[-_ ]?in", name, re.IGNORECASE))


def suggests_attendees(name: str) -> bool:
    return bool(_OF_ATTENDEES.search(plain(name)))


def suggests_others(name: str) -> bool:
    return not says_registrations(name) and bool(_OF_OTHERS.search(plain(name)))
