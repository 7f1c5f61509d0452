"""Each browser is one reviewer's seat. Seats keep two reviewers off one question; nothing here needs to last."""

import secrets
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from badgelink.app.review.desk import Pair

HELD_SECONDS = 300


@dataclass(frozen=True)
class Notice:
    text: str
    is_warning: bool = False
    link: str | None = None


@dataclass(frozen=True)
class Step:
    """Something that the reviewer did, the page on which they did it, and how to take it back."""

    what: str
    page: str
    take_back: Callable[[str], None]  # given the reviewer's name
    token: str = field(default_factory=lambda: secrets.token_hex(8))


@dataclass
class Seat:
    steps: list[Step] = field(default_factory=list)
    skipped: set[Pair] = field(default_factory=set)
    notice: Notice | None = None
    held_key: int | None = None
    held_at: float = 0.0

    def hold(self, pair: Pair) -> None:
        # By the left key, so that all the candidates for one scan go to one reviewer.
        self.held_key, self.held_at = pair.left_key, time.monotonic()

    def take_notice(self) -> Notice | None:
        notice, self.notice = self.notice, None
        return notice


def next_pair(pairs: Iterable[Pair], seat: Seat, seats: Iterable[Seat]) -> Pair | None:
    """The first that this reviewer has not skipped and nobody else is looking at, unless only such are left."""
    since = time.monotonic() - HELD_SECONDS
    held = {other.held_key for other in seats if other is not seat and other.held_at > since}
    shared = None
    for pair in pairs:
        if pair not in seat.skipped:
            if pair.left_key not in held:
                return pair
            shared = shared or pair
    return shared
