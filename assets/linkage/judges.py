"""How each field is compared. A judge gives every pair a level, and the frequency of the value that it agrees on."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from badgelink.assets.linkage import employers, names
from badgelink.assets.linkage.arrays import MISSING, Array, at, factorise, is_first, unordered, unpack
from badgelink.assets.linkage.groups import Groups
from badgelink.assets.linkage.records import Records

Verdict = tuple[Array, Array]
Judge = Callable[["Pairs"], Verdict]

SAME, TYPO, DIFFERENT = 1, 2, 3
_RECENT_DAYS = 550  # long enough to span two yearly editions


@dataclass
class Pairs:
    records: Records
    groups: Groups
    left: Array
    right: Array
    levels: dict[str, Array] = field(default_factory=dict)  # of the comparisons made so far
    workplace: Array = field(default_factory=lambda: np.zeros(0, np.int32))  # the employer of a pair of colleagues

    def __len__(self) -> int:
        return len(self.left)

    def values(self, name: str) -> tuple[Array, Array, Array]:
        return self.groups.pools[name].cross(self.left, self.right)

    def strongest(self, pair: Array, level: Array, frequency: Array | None = None) -> Verdict:
        """Each pair's best level among its values, with the commonest value that reaches it."""
        levels, frequencies = np.zeros(len(self), dtype=np.int8), np.ones(len(self), dtype=np.float32)
        if len(pair):
            frequency = (
                np.ones(len(pair), np.float32) if frequency is None else np.minimum(frequency, 1, dtype=np.float32)
            )
            # Positive floats order as their bit patterns do, so one maximum settles level and frequency together.
            keys = (-level.astype(np.int64) << 32) | frequency.view(np.int32)
            starts = np.flatnonzero(is_first(pair))
            best = np.maximum.reduceat(keys, starts)
            levels[pair[starts]], frequencies[pair[starts]] = -(best >> 32), best.astype(np.int32).view(np.float32)
        return levels, frequencies

    def frequency(self, name: str, pair: Array, value: Array, agree: Array) -> Array:
        """Among colleagues, a value is as common as it is at their employer."""
        shares = self.records.frequencies[name].share[value]
        if name in self.records.local:
            local = np.flatnonzero(agree & (self.workplace[pair] >= 0))
            among_colleagues = self.records.local[name].share(self.workplace[pair[local]], value[local])
            shares[local] = np.maximum(among_colleagues, shares[local])
        return shares


def employer(pairs: Pairs) -> Verdict:
    known, pool = pairs.records.employers, pairs.groups.pools["employer"]
    pair, a, b = pairs.values("employer")
    levels, frequencies = pairs.strongest(
        pair, np.where(a == b, employers.SAME, employers.DIFFERENT), known.frequencies.share[a]
    )
    pairs.workplace = np.full(len(pairs), MISSING, dtype=np.int32)
    pairs.workplace[pair[a == b]] = a[a == b]

    apart = np.flatnonzero(levels == employers.DIFFERENT)
    pair, a, b = pairs.groups.pools["company"].cross(pairs.left[apart], pairs.right[apart])
    by_name, name_frequencies = pairs.strongest(apart[pair], *known.judge(a, b))
    levels, frequencies = np.where(by_name > 0, by_name, levels), np.where(by_name > 0, name_frequencies, frequencies)
    alike = np.flatnonzero(levels == employers.VARIANT)
    a, b = pool.first[pairs.left[alike]], pool.first[pairs.right[alike]]
    pairs.workplace[alike] = np.where(known.frequencies.people[a] >= known.frequencies.people[b], a, b)
    frequencies[alike] = np.maximum(frequencies[alike], known.frequencies.share[pairs.workplace[alike]])
    return levels, frequencies


def given(pairs: Pairs) -> Verdict:
    known = pairs.records.names["given"]
    pair, a, b = pairs.values("given")
    level, frequency = known.judge(a, b)
    levels, frequencies = pairs.strongest(pair, level, frequency)
    # A "J." on either side must not hide that one is John and the other Jane.
    clashing = pair[(level == names.DIFFERENT) & ~known.is_initial[a] & ~known.is_initial[b]]
    levels[clashing[levels[clashing] == names.INITIAL]] = names.DIFFERENT
    return levels, frequencies


def surname(pairs: Pairs) -> Verdict:
    pair, a, b = pairs.values("surname")
    levels, frequencies = pairs.strongest(pair, *pairs.records.names["surname"].judge(a, b))
    # Relatives work together, so among colleagues with different first names no surname is rare.
    related = np.flatnonzero((pairs.levels["given"] >= names.INITIAL) & (pairs.workplace >= 0))
    staff = pairs.records.employers.frequencies.people[pairs.workplace[related]]
    frequencies[related] = np.maximum(frequencies[related], 0.2 / np.maximum(staff, 1))
    return levels, frequencies


def email(name: str) -> Judge:
    def judge(pairs: Pairs) -> Verdict:
        records, mailboxes = pairs.records, pairs.records.texts["mailbox"]
        pair, a, b = pairs.values(name)
        level = np.where(a == b, SAME, DIFFERENT)
        x, y = records.mailbox_of_email[a], records.mailbox_of_email[b]
        at_one_domain = records.domain_of_email[a] == records.domain_of_email[b]
        # A mailbox is spelt from the name, so jon@ and jan@ are a typo only where the names themselves are the same.
        likeness = np.maximum(pairs.levels["given"], pairs.levels["surname"])[pair]
        near = np.flatnonzero((a != b) & at_one_domain & (likeness <= names.VARIANT))
        near = near[mailboxes.distance(x[near], y[near], 1) == 1]
        near = near[mailboxes.letters_differ(x[near], y[near])]
        level[near[likeness[near] == names.SAME]] = TYPO
        levels, frequencies = pairs.strongest(pair, level)
        # Nor does the same mailbox at another domain say anything: it is a rebrand, or a namesake.
        silent = np.append(pair[near], pair[(x == y) & (name == "work_email")])
        levels[silent[levels[silent] == DIFFERENT]] = 0
        return levels, frequencies * _one_in_all(records)

    return judge


def phone(pairs: Pairs) -> Verdict:
    pair, a, b = pairs.values("phone")
    level = np.where(a == b, SAME, DIFFERENT)
    unequal = np.flatnonzero(a != b)
    level[unequal[pairs.records.texts["phone"].distance(a[unequal], b[unequal], 1) == 1]] = TYPO
    levels, frequencies = pairs.strongest(pair, level)
    # Among colleagues, a number that only these two have used may still be the switchboard.
    staff = at(pairs.records.employers.frequencies.people, pairs.workplace, 0)
    switchboard = np.where(staff > 0, 0.02 / np.maximum(staff, 1), 0)
    return levels, np.maximum(frequencies * _one_in_all(pairs.records), switchboard)


def title(pairs: Pairs) -> Verdict:
    pair, a, b = pairs.values("title")
    by_title, title_frequencies = pairs.strongest(pair, 1 + (a != b), pairs.frequency("title", pair, a, a == b))
    pair, a, b = pairs.values("function")
    texts = pairs.records.texts["function"]
    level = np.full(len(pair), 2, dtype=np.int8)
    which, keys = factorise(unordered(a[a != b], b[a != b]))
    x, y = unpack(keys)
    related = texts.distance(x, y, 2) * 4 <= np.minimum(np.minimum(texts.lengths[x], texts.lengths[y]), 8)
    related[texts.words[0].shared(x, y)[0]] = True
    level[a != b] = np.where(related, 3, 4)[which]
    levels, frequencies = pairs.strongest(pair, level, pairs.frequency("function", pair, a, a == b))
    same = by_title == SAME
    return np.where(same, SAME, levels), np.where(same, title_frequencies, frequencies)


def exact(name: str) -> Judge:
    def judge(pairs: Pairs) -> Verdict:
        pair, a, b = pairs.values(name)
        return pairs.strongest(pair, 1 + (a != b), pairs.frequency(name, pair, a, a == b))

    return judge


def spelt(name: str, by_district: bool = False) -> Judge:
    def judge(pairs: Pairs) -> Verdict:
        texts = pairs.records.texts[name]
        pair, a, b = pairs.values(name)
        level = np.full(len(pair), SAME, dtype=np.int8)
        which, keys = factorise(unordered(a[a != b], b[a != b]))
        x, y = unpack(keys)
        shorter = np.minimum(texts.lengths[x], texts.lengths[y])
        close = texts.distance(x, y, 2) <= (shorter >= 4).astype(np.int8) + (shorter >= 11)
        if by_district:
            close |= texts.districts[x] == texts.districts[y]
        level[a != b] = np.where(close, TYPO, DIFFERENT)[which]
        return pairs.strongest(pair, level, pairs.frequency(name, pair, a, a == b))

    return judge


def timing(pairs: Pairs) -> Verdict:
    """One employer after another suggests a job change; two at once suggests namesakes."""
    starts, ends = pairs.groups.span_starts, pairs.groups.span_ends
    pair, a, b = pairs.values("span")
    gap = np.maximum(starts[a], starts[b]) - np.minimum(ends[a], ends[b])
    overlap = (starts[a] < ends[b]) & (starts[b] < ends[a])
    levels, frequencies = pairs.strongest(pair, np.where(overlap, 2, np.where(gap <= _RECENT_DAYS, 3, 4)))
    levels[pairs.groups.pools["edition"].shared(pairs.left, pairs.right)[0]] = 1
    return np.where(pairs.workplace >= 0, 0, levels), frequencies  # colleagues overlap whoever they are


def shows(pairs: Pairs) -> Verdict:
    pair, a, b = pairs.values("show")
    levels, frequencies = pairs.strongest(pair, 1 + (a != b))
    return np.where(pairs.levels["timing"] <= 1, 0, levels), frequencies


def badge(pairs: Pairs) -> Verdict:
    """A badge number means something only within its edition, so a person's other badges are left out."""
    pair, a, b = pairs.values("badge")
    edition = pairs.records.edition_of_badge
    here = edition[a] == edition[b]
    return pairs.strongest(pair[here], 1 + (a != b)[here], pairs.records.badge_shares[a[here]])


def _one_in_all(records: Records) -> np.float32:
    """The frequency of something that only one person has. Addresses and numbers are rare even in a small file."""
    return np.float32(0.5 / max(records.names["surname"].frequencies.total, 20_000))
