"""Each browser is one reviewer's seat. Seats keep two reviewers off one question; nothing here needs to last."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from badgelink.app.review.desk import Item

HELD_SECONDS = 300


def name_of(item: Item) -> str:
    return f"{item.left_key}_{item.right_key}"


@dataclass(frozen=True)
class Notice:
    text: str
    is_warning: bool = False
    link: str | None = None


@dataclass(frozen=True)
class Step:
    """Something that the reviewer did, how to take it back, and the page on which they did it."""

    what: str
    take_back: Callable[[str], None]  # given the reviewer's name
    page: str


@dataclass
class Seat:
    steps: list[Step] = field(default_factory=list)
    skipped: dict[str, set[str]] = field(default_factory=dict)  # by queue
    notice: Notice | None = None
    held_key: int | None = None
    held_at: float = 0.0

    def skipped_in(self, queue: str) -> set[str]:
        return self.skipped.setdefault(queue, set())

    def hold(self, item: Item) -> None:
        # By the left key, so that all the candidates for one scan go to one reviewer.
        self.held_key, self.held_at = item.left_key, time.monotonic()

    def take_notice(self) -> Notice | None:
        notice, self.notice = self.notice, None
        return notice


def next_item(items: Iterable[Item], queue: str, seat: Seat, seats: Iterable[Seat]) -> Item | None:
    """The first that this reviewer has not skipped and nobody else is looking at, unless only such are left."""
    since = time.monotonic() - HELD_SECONDS
    held = {other.held_key for other in seats if other is not seat and other.held_at > since}
    skipped, shared = seat.skipped_in(queue), None
    for item in items:
        if name_of(item) not in skipped:
            if item.left_key not in held:
                return item
            shared = shared or item
    return shared
