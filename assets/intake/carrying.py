"""The columns named under [carry]. They pass through to exports and segments, and are no evidence."""

from collections.abc import Mapping, Sequence

from badgelink.assets.intake.grid import Sheet
from badgelink.assets.intake.vocabulary import fold


def carried_columns(sheet: Sheet, carry: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """For each name, the index of the column under the first of its headings that the sheet has."""
    keys = [fold(heading) for heading in sheet.headings]
    found = {name: [key for key in map(fold, headings) if key in keys] for name, headings in sorted(carry.items())}
    return {name: keys.index(fitting[0]) for name, fitting in found.items() if fitting}
