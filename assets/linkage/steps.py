"""The two steps of linking.

One model followed by connected components either chains colleagues together or loses everyone who changed jobs.
So rows are first joined within an employer, where u comes from colleagues, into stints. Stints are then compared
across employers on everything that they hold.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, combine, distinct, firsts, unordered, unpack
from badgelink.assets.linkage.arrays.memory import give_back_memory
from badgelink.assets.linkage.blocking import rules
from badgelink.assets.linkage.blocking.blocks import Candidates, Rule, block, keys_of
from badgelink.assets.linkage.clustering.ledger import MERGED, SUPERSEDED, Ledger, Page
from badgelink.assets.linkage.clustering.merging import Edges, Merger
from badgelink.assets.linkage.clustering.rulings import Rulings, joined
from badgelink.assets.linkage.model.comparing import Comparer
from badgelink.assets.linkage.model.fitting import Fitter
from badgelink.assets.linkage.model.models import MOVERS
from badgelink.assets.linkage.model.weights import score
from badgelink.assets.linkage.profile.groups import Groups
from badgelink.assets.linkage.profile.records import Records

_BLOCK_AGAIN_BELOW = 0.6


@dataclass(frozen=True)
class Blocked:
    step: str
    rules: Sequence[Rule]
    candidates: Candidates  # as lead rows


@dataclass
class Linker:
    comparer: Comparer
    rulings: Rulings
    fitter: Fitter
    cut_off: int
    ledger: Ledger = field(default_factory=Ledger)
    blocked: list[Blocked] = field(default_factory=list)

    @property
    def records(self) -> Records:
        return self.comparer.records

    def link(self) -> tuple[Array, Array]:
        """The row that stands for each registration's stint, and the one that stands for its person."""
        stints, open_pairs = self._within_employers()
        people = stints
        give_back_memory()
        while True:
            before, (people, open_pairs) = people, self._across_employers(people, open_pairs)
            # Where many rows have just been pooled, the groups hold combinations of keys that no single row had.
            if _count(people) >= _BLOCK_AGAIN_BELOW * _count(before):
                return stints, people

    def _within_employers(self) -> tuple[Array, Edges]:
        records, comparer = self.records, self.comparer
        decided = joined(self.rulings, records.registrations)
        leads = _repeats(records, self.rulings.rows)[decided]
        repeats = np.flatnonzero((leads != np.arange(len(leads))) & (decided == np.arange(len(leads)))).astype(np.int32)
        repeated = comparer.compare_rows(leads[repeats], repeats)
        groups, group_of = _grouped(comparer, leads)
        members = np.flatnonzero((groups.pools["employer"].first >= 0) & records.is_named[groups.leads])
        left, right = self._block("employer", rules.within_employer(records.extras), groups, members)
        self.fitter.fit_colleagues(groups, members, left, right, repeated, groups.rows[group_of[repeats]])

        # Collapsing saved work and was no merge: each repeat still has to earn its place.
        is_merged = score(comparer.layout, self.fitter.fits, repeated).total >= self.cut_off
        numbers = self.ledger.write(Page("repeat", 1, repeated))
        self.ledger.outcomes[numbers[is_merged]] = MERGED

        merger = Merger(comparer, self.fitter.fits, self.ledger, "employer", self.cut_off)
        apart = group_of[self.rulings.apart[0]], group_of[self.rulings.apart[1]]
        into, left_open = merger.merge(groups, left, right, comparer.compare(groups, left, right), apart)
        stints = groups.leads[into][group_of]
        stints[repeats[~is_merged]] = repeats[~is_merged]
        return stints, left_open.between(groups)

    def _across_employers(self, stints: Array, open_pairs: Edges) -> tuple[Array, Edges]:
        records, comparer = self.records, self.comparer
        groups, group_of = _grouped(comparer, stints)
        members = np.flatnonzero(records.is_named[groups.leads])
        left, right = self._block("career", rules.across_employers(records.extras), groups, members)
        self.ledger.outcomes[open_pairs.numbers] = SUPERSEDED
        carried = unordered(group_of[open_pairs.left], group_of[open_pairs.right])
        left, right = unpack(distinct(np.append(unordered(left, right), carried)))
        compared = comparer.compare(groups, left, right)
        if MOVERS not in self.fitter.fits:
            self.fitter.fit_strangers(groups, members, compared)
        merger = Merger(comparer, self.fitter.fits, self.ledger, "career", self.cut_off)
        apart = group_of[self.rulings.apart[0]], group_of[self.rulings.apart[1]]
        into, left_open = merger.merge(groups, left, right, compared, apart)
        return groups.leads[into][group_of], left_open.between(groups)

    def _block(self, step: str, step_rules: Sequence[Rule], groups: Groups, members: Array) -> tuple[Array, Array]:
        found = block(keys_of(self.records, groups, members), members, step_rules, self.comparer.workers)
        are_colleagues = np.zeros(len(found.left), dtype=bool)
        are_colleagues[groups.pools["employer"].shared(found.left, found.right)[0]] = True
        kept = (are_colleagues == (step == "employer")) & (found.left != found.right)
        left, right = found.left[kept], found.right[kept]
        as_rows = Candidates(
            groups.leads[left], groups.leads[right], found.rule[kept], found.proposed, found.split_blocks
        )
        self.blocked.append(Blocked(step, step_rules, as_rows))
        return left, right


def _repeats(records: Records, decided_rows: Array) -> Array:
    """For each row, the first with its name, employer and own email; or, lacking an email, all the same details."""
    known = records.registrations
    codes = {name: column[:known] for name, column in records.codes.items()}
    email = np.maximum(codes["work_email"], codes["webmail"])
    details = np.full(known, -1, dtype=np.int32)
    details[email < 0] = combine(*(codes[name][email < 0] for name in ("middle", "phone", "title", "postcode", "city")))
    alone = (codes["employer"] < 0) | ~records.is_named[:known]
    alone[decided_rows] = True
    details[alone] = known + np.arange(alone.sum())
    extras = (codes[extra.column] for extra in records.extras)
    profile = combine(codes["given"], codes["surname"], codes["employer"], email, details, *extras)
    return firsts(profile)[profile]


def _count(leads: Array) -> int:
    return int((leads == np.arange(len(leads))).sum())


def _grouped(comparer: Comparer, leads: Array) -> tuple[Groups, Array]:
    """The groups of registrations that have one lead row, and each registration's group."""
    is_lead = np.zeros(len(leads), dtype=bool)
    is_lead[leads] = True
    group_of = (np.cumsum(is_lead, dtype=np.int32) - 1)[leads]
    rows, records = np.arange(len(leads)), comparer.records
    groups = Groups.of_rows(records, rows, group_of, np.flatnonzero(is_lead).astype(np.int32))
    for field_name in records.codes.keys() - {"badge"}:
        comparer.workers.submit(groups.pools.__getitem__, field_name)
    return groups, group_of
