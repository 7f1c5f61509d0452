"""What an exhibitor may be told about groups, so that nothing of one person without consent can be read from it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

SMALLEST_GROUP = 5  # of people without consent, about whom anything but the total is said
SMALLEST_COMPARISON = 10  # of the people who were not met, both inside a segment and outside it


@dataclass(frozen=True)
class Breakdown:
    counts: dict[str | None, int]  # None is "not known"
    not_shown: int


def are_many(*groups: int) -> bool:
    return min(groups) >= SMALLEST_COMPARISON


def breakdown(shared: Mapping[str | None, int], withheld: Mapping[str | None, int]) -> Breakdown:
    """People by some value. The exhibitor can take away those whose details are shared, so the rest must be a crowd.

    They are shown only under values that enough of them have, and only where enough others have not.
    """
    total = sum(withheld.values())
    shown = {value: people for value, people in withheld.items() if SMALLEST_GROUP <= people <= total - SMALLEST_GROUP}
    if shown and 0 < total - sum(shown.values()) < SMALLEST_GROUP:  # the few that are left could be told by elimination
        del shown[min(shown, key=lambda value: (shown[value], value or ""))]
    return Breakdown(dict((Counter(shared) + Counter(shown)).most_common()), total - sum(shown.values()))
