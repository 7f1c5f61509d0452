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
from badgelink.assets.linkage.model.bits import PER_BIT, hundredths
from badgelink.assets.linkage.model.comparing import Compared, Comparer
from badgelink.assets.linkage.model.em import Patterns, one_owner
from badgelink.assets.linkage.model.estimate import Observations, estimate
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
_ALWAYS_KEPT = 3  # candidates for each scan, so that a reviewer has alternatives to see
_WORTH_KEEPING = 0.0005  # the probability from which a further candidate is kept, as it would show in a count


def with_badges(records: Records, registered: pa.Table, scanned: pa.ChunkedArray) -> Records:
    """The records with a code for each badge number within its edition.

    `registered` has the key and badge of the registrations in editions with scans, and `scanned` each scan's badge.
    """
    [rows], known = records.rows_of(registered["key"]), records.registrations
    rows = np.append(rows, np.arange(known, len(records.keys)))
    numbers, _ = encode(pa.chunked_array(registered["badge"].chunks + scanned.chunks, pa.string()))
    rows, numbers, editions = rows[numbers >= 0], numbers[numbers >= 0], records.rows["edition"]
    codes = np.full(len(records.keys), MISSING, dtype=np.int32)
    codes[rows] = combine(editions[rows], numbers)
    edition = editions[rows[firsts(codes[rows])]]
    holders = np.bincount(codes[rows[rows < known]], minlength=len(edition))
    attendance = np.bincount(editions[:known], minlength=int(editions.max(initial=0)) + 1)
    badges = Badges(edition, np.maximum(holders, 1) / np.maximum(attendance, SMALLEST_CROWD)[edition])
    return replace(records, rows={**records.rows, "badge": codes}, badges=badges)


@dataclass(frozen=True)
class Matcher:
    """Matches the rows that follow the registrations in the comparer's records. A person is named by a lead row."""

    comparer: Comparer
    people: Array  # of each registration

    def fit(self) -> Fit:
        """The scan model, by EM on a sample of the scans, in which each has one owner at most."""
        scans, editions, layout = self._scans, self._editions, self.comparer.layout
        scan, person = unpack(self._candidates())
        fitted = scans[self._attendees[editions[scans]] > 0]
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
        return estimate(layout, SCANS, seen, "em")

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
        ranks, probabilities, rival_bits, is_decided = _ranked(scores.total, scan - len(self.people), ruled)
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
        kept = order[((ranks <= _ALWAYS_KEPT) | (probabilities >= _WORTH_KEEPING))[order]]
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


def _ranked(scores: Array, owner: Array, ruled: Array) -> tuple[Array, Array, Array, Array]:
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
