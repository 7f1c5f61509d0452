"""What a decision says.

People regroup from run to run, so a decision is about the registrations that the reviewer saw: it says that all
those on the left are, or are not, the same person as all those on the right.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["people", "scan", "split"]
Keys = frozenset[int]

# "Same" needs no link between every two registrations, only enough to hold when some have left the input.
_ANCHORS = 8


@dataclass(frozen=True)
class Claim:
    """On the left of a `scan` is the scan's key, and on the left of a `split` are the registrations taken out."""

    kind: Kind
    is_same: bool
    left: Keys
    right: Keys

    @property
    def keys(self) -> Keys:
        return self.left | self.right

    @property
    def verdict(self) -> str:
        return "split" if self.kind == "split" else "same" if self.is_same else "different"

    def straddles(self, keys: Keys) -> bool:
        return bool(self.left & keys and self.right & keys)

    def repeats(self, other: "Claim") -> bool:
        return self.is_same == other.is_same and {self.left, self.right} == {other.left, other.right}

    def links(self) -> Iterator[tuple[int, int]]:
        right = sorted(self.right)
        for rank, left in enumerate(sorted(self.left)):
            partners = right[:_ANCHORS] if self.is_same and rank >= _ANCHORS else right
            yield from ((left, partner) for partner in partners)


@dataclass(frozen=True)
class Decision:
    decision_id: int
    claim: Claim
    source: str
    decided_by: str
    decided_at: str
    withdrawn_by: str | None = None
    withdrawn_at: str | None = None


def in_force(decisions: Iterable[Decision]) -> list[Decision]:
    """Standing decisions in the order made, each "same" cut down by the splits that came after it.

    A reviewer who joined two people, and later takes a stray registration out of the result, still means the join.
    """
    standing = sorted((each for each in decisions if not each.withdrawn_at), key=lambda each: each.decision_id)
    splits: dict[int, list[Decision]] = {}
    for decision in standing:
        if decision.claim.kind == "split":
            for key in decision.claim.left:
                splits.setdefault(key, []).append(decision)
    return [part for decision in standing for part in _after_splits(decision, splits)]


def apart_in_doubt(claims: Sequence[Claim], heirs: Mapping[int, set[int]]) -> Iterator[tuple[int, int]]:
    """Further pairs to keep apart, where a row of a "different" could not be followed and `heirs` may be that row.

    That is a precaution, so it gives way to any chain of decisions that says that the pair is the same.
    """
    joined: dict[int, Keys] = {}
    for claim in claims if heirs else ():
        if claim.is_same:
            group = claim.keys.union(*(joined.get(key, ()) for key in claim.keys))
            joined |= dict.fromkeys(group, group)
    for claim in claims:
        if not claim.is_same and not claim.keys.isdisjoint(heirs):
            left, right = (side.union(*(heirs.get(key, ()) for key in side)) for side in (claim.left, claim.right))
            pairs = replace(claim, left=left, right=right).links()
            yield from ((one, other) for one, other in pairs if other not in joined.get(one, {one}))


def _after_splits(decision: Decision, splits: dict[int, list[Decision]]) -> list[Decision]:
    if not (decision.claim.kind == "people" and decision.claim.is_same):
        return [decision]
    later = {
        split.decision_id: split.claim
        for key in decision.claim.keys
        for split in splits.get(key, ())
        if split.decision_id > decision.decision_id
    }
    parts = [decision.claim]
    for _, split in sorted(later.items()):
        parts = [piece for part in parts for piece in _pieces(part, split)]
    # A split that leaves nothing of the decision contradicts it, and a contradiction is for the user to settle.
    return [replace(decision, claim=part) for part in parts] or [decision]


def _pieces(same: Claim, split: Claim) -> list[Claim]:
    if not split.straddles(same.keys):
        return [same]
    taken = split.left
    pieces = [
        replace(same, left=same.left - taken, right=same.right - taken),
        replace(same, left=same.left & taken, right=same.right & taken),
    ]
    return [piece for piece in pieces if piece.left and piece.right]
