"""Pairs drawn at random, which show how often two different people agree. Every draw is seeded."""

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, combine, evenly, order_by, runs
from badgelink.assets.linkage.model.comparing import Compared, Comparer
from badgelink.assets.linkage.model.layout import AGREES
from badgelink.assets.linkage.model.models import MODELS, Model
from badgelink.assets.linkage.profile.groups import Groups

RANDOM_PAIRS = 12_000  # a level that one pair in a thousand lands on shows up; rarer ones lean on their starting u
AGREEING_PAIRS = 2_000  # for a level that is weighed given an agreement, where no outcome is rare
_MOST_MEMBERS = 200_000  # enough to draw those pairs from, and quick to sort
NAME_PARTS = ("given", "surname")


def pairs_sharing(keys: Array, members: Array, count: int) -> tuple[Array, Array]:
    """Random pairs of members that have one key, every such pair as likely as another. No pair is drawn twice."""
    members, keys = members[keys >= 0], keys[keys >= 0]
    order = order_by(keys)
    starts, lengths = runs(keys[order])
    ends = np.cumsum(lengths * (lengths - 1) // 2)
    drawn = evenly(int(ends[-1]) if len(ends) else 0, count)
    run = np.searchsorted(ends, drawn, side="right")
    within = ends[run] - 1 - drawn
    second = ((1 + np.sqrt(1 + 8 * within)) // 2).astype(np.int64)
    first = within - second * (second - 1) // 2
    return members[order[starts[run] + first]], members[order[starts[run] + second]]


def agreeing_on(groups: Groups, field: str, members: Array, scopes: Array, count: int) -> tuple[Array, Array]:
    values = groups.pools[field].first[members]
    return pairs_sharing(np.where(values >= 0, combine(scopes, values), values), members, count)


def are_two_people(comparer: Comparer, compared: Compared, ignoring: tuple[str, ...] = ()) -> Array:
    """Pairs whose names plainly differ, going by the parts of the name that are not under study."""
    return np.all([comparer.differ(compared, part) for part in NAME_PARTS if part not in ignoring], axis=0)


def count_non_matches(
    comparer: Comparer, groups: Groups, model: Model, members: Array, scopes: Array, random: tuple[Array, Array]
) -> Array:
    """How often two people of a class land on each level. Pairs are drawn within `scopes`, such as employers.

    Random pairs seldom agree on a postcode, so levels that are weighed given such an agreement get pairs of their own.
    """
    layout = comparer.layout
    kept = evenly(len(members), _MOST_MEMBERS)
    parents = list(dict.fromkeys(parent for comparison in layout.comparisons for parent in comparison.given))
    draws = [random, *(agreeing_on(groups, parent, members[kept], scopes[kept], AGREEING_PAIRS) for parent in parents)]
    compared = comparer.compare(groups, *(np.concatenate(side) for side in zip(*draws, strict=True)))
    draw = np.repeat(np.arange(len(draws)), [len(left) for left, _ in draws])
    is_in_class = compared.model == MODELS.index(model) if model.is_by_employer else np.ones(len(compared), dtype=bool)

    named_alike = comparer.agree(compared, "given") & comparer.agree(compared, "surname")
    plain = layout.count(compared.codes[:, (draw == 0) & is_in_class & ~named_alike])
    counts = np.where([cell.stratum == AGREES for cell in layout.cells], 0, plain)
    for number, parent in enumerate(parents, start=1):
        chosen = (draw == number) & is_in_class & are_two_people(comparer, compared, (parent,))
        wanted = [cell.stratum == AGREES and parent in cell.comparison.given for cell in layout.cells]
        counts += layout.count(compared.codes[:, chosen]) * wanted
    return counts
