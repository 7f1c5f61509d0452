"""How likely somebody is to belong to a segment, when they said too little to tell.

A hosted buyer with no job title is senior as often as the edition's other hosted buyers are. That rate is itself
measured on a limited number of people, so it is given as a beta distribution.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

_FEWEST_PEERS = 5  # a rate among fewer people is a guess


class Kind(NamedTuple):
    """What is known of a person. None is what is not."""

    attendee_type: str | None
    role: str | None
    seniority: str | None


class Peers(NamedTuple):
    """People of one kind who said all that the segment asks about."""

    kind: Kind
    is_role_declared: bool
    people: int
    members: int


@dataclass(frozen=True)
class Rate:
    """The two parameters of a beta distribution."""

    inside: float
    outside: float
    is_measured: bool

    @property
    def mean(self) -> float:
        return self.inside / (self.inside + self.outside)


def rate_of(kind: Kind, everyone: Sequence[Peers]) -> Rate:
    """From the peers with this ticket who agree with all that is known. Those with other tickets count as one more."""
    alike = [
        peers
        for peers in everyone
        if kind.role in (None, peers.kind.role) and kind.seniority in (None, peers.kind.seniority)
    ]
    near = [peers for peers in alike if peers.kind.attendee_type == kind.attendee_type]
    # Those whose ticket names their role say nothing about the role of those whose ticket does not.
    far = [peers for peers in alike if peers not in near and (kind.role or not peers.is_role_declared)]
    people, members = _totals(near)
    others, other_members = _totals(far)
    prior = (other_members + members + 0.5) / (others + people + 1)
    weight = 1 if people else 1 + min(others, 10)  # tickets differ, so other tickets never make a rate sure
    return Rate(members + weight * prior, people - members + weight * (1 - prior), people + others >= _FEWEST_PEERS)


def _totals(groups: Sequence[Peers]) -> tuple[int, int]:
    return sum(peers.people for peers in groups), sum(peers.members for peers in groups)
