"""Whose badge was scanned: rows from outside, scored against the people who are already known.

A scan's candidates are the people registered for its edition, with all that is known of them from any edition.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage.arrays.codes import (
    MISSING,
    Array,
    at,
    combine,
    distinct,
    evenly,
    find,
    firsts,
    is_first,
    pack,
    runs,
    unpack,
)
from badgelink.assets.linkage.arrays.columns import Tables, decimals
from badgelink.assets.linkage.arrays.vocabulary import encode
from badgelink.assets.linkage.blocking import rules
from badgelink.assets.linkage.blocking.blocks import block_across, keys_of
from badgelink.assets.linkage.clustering.rulings import read_rulings
from badgelink.assets.linkage.comparisons.badge import BADGE, BADGE_ALONE, NUMBERS
from badgelink.assets.linkage.model.bits import PER_BIT, hundredths
from badgelink.assets.linkage.model.comparing import Compared, Comparer
from badgelink.assets.linkage.model.em import Patterns, one_owner
from badgelink.assets.linkage.model.estimate import Observations, estimate
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.models import MODELS, SCANS
from badgelink.assets.linkage.model.sampling import RANDOM_PAIRS, count_non_matches
from badgelink.assets.linkage.model.weights import Fit, Weights, fixed_bits, score
from badgelink.assets.linkage.profile.frequencies import SMALLEST_CROWD
from badgelink.assets.linkage.profile.groups import Groups
from badgelink.assets.linkage.profile.records import Badges, Records
from badgelink.assets.linkage.tables import evidence_columns

_MOST_FITTED = 8_000  # scans: a level that one owner in a thousand lands on still shows up
_STRANGERS_PER_SCAN = 20  # random attendees, for u. More would only repeat the few scans of a small file
_PSEUDO_SCANS = 5  # the starting odds that a scan is of somebody registered weigh as much as this many scans
_PSEUDO_OWN, _PSEUDO_OTHERS = 20, 0.1  # scans. Until some show otherwise, one number in 200 is on another's badge
_ALWAYS_KEPT = 3  # candidates for each scan, so that a reviewer has alternatives to see
_WORTH_KEEPING = 0.0005  # the probability from which a further candidate is kept, as it would show in a count


def with_badges(records: Records, registered_rows: Array, registered: pa.Table, scanned: pa.Table) -> Records:
    """The records with a code for each badge number and registration id within its edition.

    Both tables have those two columns: `registered` for the `registered_rows`, which are those of the editions that
    have scans, and `scanned` for each scan.
    """
    known, count, editions = records.registrations, len(records.keys), records.rows["edition"]
    rows = np.append(registered_rows, np.arange(known, count))
    used = [kind for kind, name in enumerate(NUMBERS) if scanned[name].null_count < len(scanned)]
    texts = [chunk for kind in used for table in (registered, scanned) for chunk in table[NUMBERS[kind]].chunks]
    numbers, _ = encode(pa.chunked_array(texts, pa.string()))
    kinds, rows = np.repeat(used, len(rows)).astype(np.int32)[numbers >= 0], np.tile(rows, len(used))[numbers >= 0]
    codes = np.full((len(NUMBERS), count), MISSING, dtype=np.int32)
    codes[kinds, rows] = found = combine(editions[rows], kinds, numbers[numbers >= 0])
    edition = editions[rows[firsts(found)]]
    holders = np.bincount(found[rows < known], minlength=len(edition))
    attendance = np.bincount(editions[:known], minlength=int(editions.max(initial=0)) + 1)
    badges = Badges(edition, np.maximum(holders, 1) / np.maximum(attendance, SMALLEST_CROWD)[edition])
    return replace(records, rows={**records.rows, **dict(zip(NUMBERS, codes, strict=True))}, badges=badges)


@dataclass(frozen=True)
class Matcher:
    """Matches the rows that follow the registrations in the comparer's records. A person is named by a lead row."""

    comparer: Comparer
    people: Array  # of each registration

    def fit(self) -> Fit:
        """The scan model, by EM on a sample of the scans that have a name, in which each has one owner at most."""
        scans, editions, layout = self._scans, self._editions, self.comparer.layout
        scan, person = unpack(self._candidates())
        fitted = scans[(self._attendees[editions[scans]] > 0) & self.comparer.records.is_named[scans]]
        fitted = fitted[evenly(len(fitted), _MOST_FITTED)]
        drawn = np.isin(scan, fitted)
        strangers = self._random_attendees()
        groups, group_of = self._groups(np.append(person[drawn], strangers[1]))
        compared = self._compare(groups, group_of, scan[drawn], person[drawn])
        crowds = self._crowds(scan)
        owners = scan[drawn] - len(self.people)
        random, everyone = (group_of[strangers[0]], group_of[strangers[1]]), np.arange(len(groups))
        seen = Observations(
            patterns=Patterns(compared.codes, fixed_bits(compared, crowds[drawn]), np.ones(len(compared)), owners),
            non_matches=count_non_matches(self.comparer, groups, SCANS, everyone, np.zeros_like(everyone), random),
            labelled_matches=np.zeros(len(layout.cells)),
            crowd=float(np.median(crowds)) if len(crowds) else SMALLEST_CROWD,
            pairs=len(scan),
            # The odds that a scan is of somebody who registered.
            prior_of=lambda owned: (owned + _PSEUDO_SCANS) / (len(fitted) - owned + _PSEUDO_SCANS / SCANS.partners),
        )
        fit = estimate(layout, SCANS, seen, "em")
        chances = one_owner(np.exp2(score(layout, {SCANS: fit}, compared, crowds[drawn]).total / PER_BIT), owners)
        left, right = group_of[scan[drawn]], group_of[person[drawn]]
        holding = distinct(np.concatenate([groups.pools[name].shared(left, right)[0] for name in NUMBERS]))
        holding = holding[self.comparer.records.is_named[person[drawn][holding]]]
        return _with_badge_alone(layout, fit, own=chances[holding].sum(), checked=len(distinct(owners[holding])))

    def match(self, weights: Weights, decisions: pa.Table) -> Tables:
        """scan_candidates, best first for each scan; and decision_conflicts, of registrations and scans alike."""
        records, layout = self.comparer.records, self.comparer.layout
        rulings = read_rulings(records, decisions).given_people(self.people)
        decided_scan, decided_row, is_owner = rulings.scans
        decided = pack(decided_scan, self.people[decided_row])
        pairs = distinct(np.append(self._candidates(), decided[is_owner]))
        ruled = np.isin(pairs, decided[is_owner]).astype(np.int8) - np.isin(pairs, decided[~is_owner])
        scan, person = unpack(pairs)
        compared = self._compare(*self._groups(person), scan, person)
        scores = score(layout, {SCANS: weights}, compared, self._crowds(scan))
        ranks, probabilities, rival_bits, is_decided = ranked(scores.total, scan - len(self.people), ruled)
        registration = self._registration(scan, person)
        table = pa.table(
            {
                "scan_key": records.keys[scan],
                "registration_key": records.keys[np.where(registration >= 0, registration, person)],
                "rank": ranks,
                "is_decided": is_decided,
                "match_probability": probabilities,
                "match_bits": decimals(scores.total + rival_bits),
                "rival_bits": decimals(rival_bits),
                **evidence_columns(layout, compared, scores),
            }
        )
        order = np.lexsort((ranks, scan))
        kept = order[(is_worth_keeping(ranks, probabilities) | (ruled < 0))[order]]
        return {"scan_candidates": table.take(kept), "decision_conflicts": rulings.conflicts}

    @property
    def _scans(self) -> Array:
        return np.arange(len(self.people), len(self._editions), dtype=np.int32)

    @property
    def _editions(self) -> Array:
        return self.comparer.records.codes["edition"]

    @cached_property
    def _present(self) -> Array:
        """The registrations of the editions that have scans."""
        return np.flatnonzero(np.isin(self._editions[: len(self.people)], self._editions[self._scans]))

    @cached_property
    def _attendance(self) -> tuple[Array, Array]:
        """Each (edition, person) among those, packed and sorted, and one registration for each."""
        keys = pack(self._editions[self._present], self.people[self._present])
        order = np.argsort(keys, kind="stable")
        order = order[is_first(keys[order])]
        return keys[order], self._present[order].astype(np.int32)

    @cached_property
    def _attendees(self) -> Array:
        """How many people each of those editions has."""
        return np.bincount(unpack(self._attendance[0])[0], minlength=int(self._editions.max(initial=0)) + 1)

    def _crowds(self, scan: Array) -> Array:
        return np.maximum(self._attendees, SMALLEST_CROWD)[self._editions[scan]]

    def _registration(self, scan: Array, person: Array) -> Array:
        """The person's registration for the scan's edition, or MISSING."""
        keys, rows = self._attendance
        return at(rows, find(keys, pack(self._editions[scan], person)))

    def _candidates(self) -> Array:
        """Each scan with the people whom it may belong to, packed and sorted."""
        records, people, scans, found = self.comparer.records, self.people, self._scans, []
        keys = keys_of(records, Groups.singly(records), np.append(self._present, scans))
        # A scan may give an address or number that its owner registered with in another year.
        histories = np.flatnonzero(np.isin(people, people[self._present]))
        for rows, scan_rules in (self._present, rules.for_scans()), (histories, rules.by_contact()):
            pairs = block_across(keys, scans, rows, scan_rules)
            scan, person = pairs.right, people[pairs.left]
            found.append(pack(scan, person)[self._registration(scan, person) >= 0])
        return distinct(np.concatenate(found))

    def _random_attendees(self) -> tuple[Array, Array]:
        """Scans, each with a random person of its edition."""
        generator, (attended, people) = np.random.default_rng(0), unpack(self._attendance[0])
        drawn = generator.choice(self._scans, min(RANDOM_PAIRS, _STRANGERS_PER_SCAN * len(self._scans)))
        starts, ends = np.searchsorted(attended, [self._editions[drawn], self._editions[drawn] + 1])
        is_possible = ends > starts
        return drawn[is_possible], people[generator.integers(starts[is_possible], ends[is_possible])]

    def _groups(self, wanted: Array) -> tuple[Groups, Array]:
        """The wanted people and every scan as groups, and the group of each lead row."""
        leads = np.append(distinct(wanted), self._scans).astype(np.int32)
        group_of = np.full(len(self._editions), MISSING, dtype=np.int32)
        group_of[leads] = np.arange(len(leads))
        owners = group_of[np.append(self.people, self._scans)]
        rows = np.flatnonzero(owners >= 0)
        return Groups.of_rows(self.comparer.records, rows, owners[rows], leads), group_of

    def _compare(self, groups: Groups, group_of: Array, scan: Array, person: Array) -> Compared:
        compared = self.comparer.compare(groups, group_of[scan], group_of[person])
        return replace(compared, model=np.full(len(scan), MODELS.index(SCANS), dtype=np.int8))


def _with_badge_alone(layout: Layout, fit: Fit, own: float, checked: int) -> Fit:
    """Weighs a number with no name beside it, so that it is as likely to be its holder's as numbers with a name were.

    `checked` scans had a name and some registration's number, and `own` of them were of that registration's person.
    """
    odds = (own + _PSEUDO_OWN) / (checked - own + _PSEUDO_OTHERS)
    same, alone = (layout.offsets[layout.names.index(each.name), 0] + 1 for each in (BADGE, BADGE_ALONE))
    # A unique number's rarity cancels the crowd in the prior, which leaves it these odds from the other terms.
    ratio = odds / (fit.partners * 2 ** fit.bits[same])
    m, u, bits = fit.m.copy(), fit.u.copy(), fit.bits.copy()
    m[alone], u[alone], bits[alone] = min(ratio, 1), min(1 / ratio, 1), np.log2(ratio)
    return replace(fit, m=m, u=u, bits=bits)


def is_worth_keeping(ranks: Array, probabilities: Array) -> Array:
    return (ranks <= _ALWAYS_KEPT) | (probabilities >= _WORTH_KEEPING)


def ranked(scores: Array, owner: Array, ruled: Array) -> tuple[Array, Array, Array, Array]:
    """Each candidate's rank, probability and discount for rivals, and whether a reviewer set that probability.

    `owner` numbers the scans, and `ruled` is what a reviewer said of the candidate: 1 yes, -1 no, 0 nothing.
    """
    odds = np.where(ruled < 0, 0, np.exp2(scores / PER_BIT))
    order = np.lexsort((-scores, -ruled, owner))
    starts, lengths = runs(owner[order])
    ranks = np.empty(len(order), dtype=np.int32)
    ranks[order] = np.arange(len(order)) - np.repeat(starts, lengths) + 1
    # The best candidate's odds can swamp a float, so its rivals are summed apart and never by subtraction.
    lesser = np.bincount(owner, odds * (ranks > 1))[owner]
    rivals = np.where(ranks == 1, lesser, np.bincount(owner, odds * (ranks == 1))[owner] + np.maximum(lesser - odds, 0))
    is_settled = np.isin(owner, owner[ruled > 0])
    probabilities = np.where(is_settled, ranks == 1, one_owner(odds, owner))
    return ranks, probabilities, hundredths(-np.log2(1 + rivals)), is_settled | (ruled < 0)
