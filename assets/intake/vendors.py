"""Where one vendor's export departs from the general vocabulary: headings of its own, and rows that are no tickets."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.fields import NAMES
from badgelink.assets.intake.cells import Column, mask
from badgelink.assets.intake.grid import Sheet
from badgelink.assets.intake.vocabulary import HEADINGS, PREFERRED, Meaning, fold, folded

ADD_ON = "an add-on to another ticket"
REJOINED = "the same person, joining again"
OTHER_SECTION = "in another section of the report"

_PRETIX, _MEETUP = HEADINGS["pretix"], HEADINGS["meetup"]
_LAST_SECTIONS = pa.array(HEADINGS["sections"]["after_the_list"])


def own_meanings(keys: Sequence[str]) -> dict[int, Meaning | None]:
    """By index, the folded headings that mean something else in this vendor's file. None is for one not to be read."""
    own: dict[int, Meaning | None] = {}
    for vendor in (_PRETIX, _MEETUP):
        if not folded(vendor["signs"]).isdisjoint(keys):
            fields = {fold(heading): field for field, headings in vendor["fields"].items() for heading in headings}
            own |= {index: Meaning(fields[key], (PREFERRED, 0)) for index, key in enumerate(keys) if key in fields}
    if signs := [index for index, key in enumerate(keys) if key in folded(_PRETIX["signs"])]:
        # The order's details come first, then the ticket's, the attendee's answers, and last the invoice's.
        of_the_order = {index for index in range(signs[0]) if keys[index] in folded(_PRETIX["of_the_order"])}
        seen: set[str] = set()
        for index, key in enumerate(keys):
            if index in of_the_order or key in seen:
                own[index] = None
            else:
                seen.add(key)
    return own


def rows_without_a_ticket(sheet: Sheet, fields: Mapping[str, Column]) -> dict[int, str]:
    """By index, the rows of a registration export that are no registrations, each with the reason."""
    reasons: dict[int, str] = {}
    if "add_on_to" in fields:
        # An add-on in a name of its own is a companion's ticket.
        is_add_on, names = mask(pc.is_valid(fields["add_on_to"])), _names(fields)
        is_own_name = mask(pc.invert(pc.is_in(names, names.filter(~is_add_on)))) & mask(pc.not_equal(names, ""))
        reasons |= dict.fromkeys(np.flatnonzero(is_add_on & ~is_own_name).tolist(), ADD_ON)
    if "joined_at" in fields:
        reasons |= dict.fromkeys(_rejoins(fields), REJOINED)
        if (last := np.flatnonzero(mask(pc.is_in(sheet.columns[0], _LAST_SECTIONS)))).size:
            reasons |= dict.fromkeys(range(last[0], len(sheet.lines)), OTHER_SECTION)
    return reasons


def _rejoins(fields: Mapping[str, Column]) -> list[int]:
    """A webinar has a row for each connection. Of those with one name and email, the one that says most is kept."""
    emails = [pc.utf8_lower(fields["email"]).fill_null("")] if "email" in fields else []
    who = pc.binary_join_element_wise(_names(fields), *emails, " ").to_numpy()
    joins = np.flatnonzero(mask(pc.match_substring_regex(fields["joined_at"], r"\d")))
    gaps = np.sum([mask(pc.is_null(column))[joins] for column in fields.values()], axis=0)
    joins = joins[np.argsort(gaps, kind="stable")]
    return np.delete(joins, np.unique(who[joins], return_index=True)[1]).tolist()


def _names(fields: Mapping[str, Column]) -> Column:
    parts = [fields[name].fill_null("") for name in NAMES if name in fields]
    return pc.utf8_lower(pc.binary_join_element_wise(*parts, ""))
