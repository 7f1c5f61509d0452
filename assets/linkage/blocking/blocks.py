"""Finds the pairs that are worth comparing, since comparing all of them would take too long.

A rule names some keys, such as surname and city. Groups that agree on them all form a *block*, and every two groups
in a block are a candidate pair. Each rule has a budget of pairs. The blocks that are too large for it are split by a
further key, and within those that are still too large only neighbours are paired.

Blocks are found by sorting *entries*. An entry is one 64-bit number: the hash of a key above, its group below.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from badgelink.assets.linkage.arrays.codes import (
    MISSING,
    Array,
    at,
    distinct,
    is_first,
    pairs_in_runs,
    runs,
    spread,
    unordered,
    unpack,
)
from badgelink.assets.linkage.arrays.pools import Pool
from badgelink.assets.linkage.profile.groups import Groups, Pools
from badgelink.assets.linkage.profile.records import Records

Keys = Mapping[str, Pool]

_OWNER_BITS = np.uint64(28)  # of an entry, for its group. Two keys that meet in the other 36 only add a candidate
MOST_MEMBERS = 250_000_000  # fewer than those bits can number
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio: multiplying by it spreads codes over all bits
_ALWAYS_WHOLE = 3  # a block this small gives no more pairs than it has groups, so it is never split
_NEIGHBOURS = 3  # that a group is paired with in a block that no key could split, so that its cost stays linear
_RARE_SPELLING = 3  # people. A first name that no more have may be a typo, so its initial says as much as it does
_MOST_CANDIDATES = 40  # for one scan under one rule. Among more, none would be likely without other evidence
_SMALL_PORTFOLIO = 50_000  # the budget is generous below this, where time is no object


@dataclass(frozen=True)
class Rule:
    name: str
    keys: tuple[str, ...]
    splits: tuple[str, ...]  # further keys, tried in turn on blocks that are too large
    budget: float = 1  # pairs for each group
    only_without_employer: bool = False  # for weak keys, which groups with an employer and its addresses do not need
    one_side_has: str | None = None  # a key that at least one of the two must hold


@dataclass(frozen=True)
class Candidates:
    """Pairs, each once and with its lower side on the left. The lists have an item for each rule."""

    left: Array
    right: Array
    rule: Array  # the first rule that proposed each pair
    names: list[str]
    proposed: list[int]  # by each rule, whether or not an earlier one had
    split_blocks: list[int]

    def take(self, which: Array) -> "Candidates":
        return replace(self, left=self.left[which], right=self.right[which], rule=self.rule[which])

    def and_also(self, name: str, left: Array, right: Array) -> "Candidates":
        """These candidates and some more pairs, which are listed as those of a last rule."""
        more = distinct(unordered(left, right))
        rule = np.append(self.rule, np.full(len(more), len(self.names), dtype=np.int8))
        pairs = _each_once(np.append(unordered(self.left, self.right), more), rule)
        return Candidates(*pairs, [*self.names, name], [*self.proposed, len(more)], [*self.split_blocks, 0])


def keys_of(records: Records, groups: Groups, members: Array) -> Keys:
    """What rules may name: any field, and for the `members` the keys made from their names."""
    keys = Pools(groups.pools.__getitem__)
    # A name is also filed under a stated nickname, and under a surname that was left among the first names.
    further = {"given": (records.filings["given"], "nickname"), "surname": (records.middle_surnames, "given")}
    for part, filed_under in records.filings.items():
        which, values = groups.pools[part].gather(members)
        owners = members[which]
        keys[f"{part}_initial"] = Pool.of(owners, records.names[part].spellings.texts.initials[values], len(groups))
        entry, filings = filed_under.gather(values)
        also_under, source = further[part]
        some, sources = groups.pools[source].gather(members)
        more_entry, more = also_under.gather(sources)
        owners = np.append(owners[entry], members[some[more_entry]])
        keys[f"{part}_key"] = Pool.of(owners, np.append(filings, more), len(groups))
    names, given = records.names["given"], groups.pools["given"].first
    is_vague = at(names.spellings.is_initial | (names.frequencies.people <= _RARE_SPELLING), given, False)
    keys["vague_given"] = Pool.single(np.where(is_vague, given, MISSING))
    surname = groups.pools["surname"].first
    keys["only_word"] = Pool.single(np.where((given < 0) | (surname < 0), np.maximum(given, surname), MISSING))
    return keys


def block(keys: Keys, members: Array, rules: Sequence[Rule], workers: Executor) -> Candidates:
    """The pairs of members that the rules propose."""

    def apply(rule: Rule) -> tuple[Array, int]:
        """Its pairs, and how many blocks were too large. Each splitting has half the budget of the pass before."""
        some = members[keys["employer"].first[members] < 0] if rule.only_without_employer else members
        budget = rule.budget * max(len(some), _SMALL_PORTFOLIO)
        entries, found, split = _entries(keys, some, rule.keys), [], 0
        if rule.one_side_has:
            entries = _sorted_if_among(entries, entries[keys[rule.one_side_has].first[_owners(entries)] >= 0], 1)
        for further in (*rule.splits, None):
            entries = _sorted_if_among(entries, entries, 2)
            starts, lengths = runs(entries >> _OWNER_BITS)
            fits = lengths <= _largest_affordable(lengths, budget)
            small = fits & (lengths > 1)
            owners = _owners(entries)
            left, right = pairs_in_runs(starts[small], lengths[small])
            found.append(unordered(owners[left], owners[right]))
            split, budget = split + int((~fits).sum()), budget / 2
            # Rows come in order of name, so neighbours are a large block's likeliest pairs. They also tie its parts
            # together, for when it is one prolific person's.
            if further is None or (rule.budget >= 1 and len(found) == 1):
                reach = _NEIGHBOURS if further is None and rule.budget >= 1 else 1
                left, right = pairs_in_runs(starts[~fits], lengths[~fits], reach)
                found.append(unordered(owners[left], owners[right]))
            if further is not None:
                entries = _refined(keys[further], entries[np.repeat(~fits, lengths)])
        pairs = np.concatenate(found)
        if rule.one_side_has:
            pairs = pairs[np.any([keys[rule.one_side_has].first[side] >= 0 for side in unpack(pairs)], axis=0)]
        return distinct(pairs), split

    return _united(rules, list(workers.map(apply, rules)))


def block_across(keys: Keys, seekers: Array, members: Array, rules: Sequence[Rule]) -> Candidates:
    """Pairs of one seeker, such as a scan, and one member. Seekers are numbered after members."""

    def apply(rule: Rule) -> tuple[Array, int]:
        wanted, offered = _entries(keys, seekers, rule.keys), _entries(keys, members, rule.keys)
        found, split = [], 0
        for further in (*rule.splits, None):
            offered = _sorted_if_among(offered, wanted, 1)
            blocks = offered >> _OWNER_BITS
            starts = np.searchsorted(blocks, wanted >> _OWNER_BITS)
            lengths = np.searchsorted(blocks, wanted >> _OWNER_BITS, side="right") - starts
            large = lengths > _MOST_CANDIDATES
            seeker, member = spread(starts, np.where(large, 0 if further else _MOST_CANDIDATES, lengths))
            found.append(unordered(_owners(wanted)[seeker], _owners(offered)[member]))
            split += len(distinct(starts[large]))
            if further is None or not large.any():
                break
            wanted, offered = _refined(keys[further], wanted[large]), _refined(keys[further], offered)
        return distinct(np.concatenate(found)), split

    return _united(rules, [apply(rule) for rule in rules])


def _entries(keys: Keys, members: Array, fields: Sequence[str]) -> Array:
    """Each member under each of its keys: the key's hash in the high bits and the member in the low ones."""
    owners, hashes = members, np.zeros(len(members), dtype=np.uint64)
    for field in fields:
        which, values = keys[field].gather(owners)
        owners, hashes = owners.take(which), _mixed(hashes.take(which), values)
    return _packed(hashes, owners)


def _refined(pool: Pool, entries: Array) -> Array:
    """Entries under one more key. Those that lack it stay together, as a block of their own."""
    owners, hashes = _owners(entries), entries >> _OWNER_BITS
    which, values = pool.gather(owners)
    lacking = np.flatnonzero(pool.first[owners] < 0)
    which, values = np.append(which, lacking), np.append(values, np.full(len(lacking), -1))
    return _packed(_mixed(hashes[which], values), owners[which])


def _mixed(hashes: Array, values: Array) -> Array:
    return ((hashes ^ (hashes >> np.uint64(29))) + (values + 2).astype(np.uint64)) * _MIXER


def _packed(hashes: Array, owners: Array) -> Array:
    return (hashes >> _OWNER_BITS << _OWNER_BITS) | owners.astype(np.uint64)


def _sorted_if_among(entries: Array, others: Array, times: int) -> Array:
    """Sorts the entries whose key occurs at least `times` times in `others`, and a few more.

    Sorting is the cost of blocking, and most keys pair with nothing. A count of the hashes' top bits drops them first.
    """
    shift = np.uint64(64 - min(len(others).bit_length() + 2, 25))
    counts = np.bincount((others >> shift).view(np.int64), minlength=1 << (64 - int(shift)))
    return distinct(entries.compress(counts.take((entries >> shift).view(np.int64)) >= times))


def _owners(entries: Array) -> Array:
    return (entries & ((np.uint64(1) << _OWNER_BITS) - np.uint64(1))).astype(np.int32)


def _largest_affordable(lengths: Array, budget: float) -> int:
    """The size up to which all blocks together give no more pairs than the budget."""
    blocks = np.bincount(lengths)
    sizes = np.arange(len(blocks))
    return max(
        int(np.searchsorted(np.cumsum(blocks * sizes * (sizes - 1) / 2), budget, side="right")) - 1, _ALWAYS_WHOLE
    )


def _united(rules: Sequence[Rule], results: list[tuple[Array, int]]) -> Candidates:
    proposed = [len(pairs) for pairs, _ in results]
    rule = np.repeat(np.arange(len(rules), dtype=np.int8), proposed)
    pairs = _each_once(np.concatenate([pairs for pairs, _ in results]), rule)
    return Candidates(*pairs, [each.name for each in rules], proposed, [split for _, split in results])


def _each_once(pairs: Array, rule: Array) -> tuple[Array, Array, Array]:
    order = np.argsort(pairs, kind="stable")  # a merge of sorted runs
    order = order[is_first(pairs[order])]
    return *unpack(pairs[order]), rule[order]
