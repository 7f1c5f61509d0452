"""Whose badge was scanned. The candidates are the edition's people, with all that is known of them from any edition."""

from dataclasses import dataclass, replace

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, at, distinct, evenly, find, is_first, pack, runs, unpack
from badgelink.assets.linkage.blocking import rules
from badgelink.assets.linkage.blocking.blocks import block_across, keys_of
from badgelink.assets.linkage.clustering.rulings import Rulings
from badgelink.assets.linkage.model.bits import PER_BIT, hundredths
from badgelink.assets.linkage.model.comparing import Compared, Comparer
from badgelink.assets.linkage.model.em import Patterns, one_owner
from badgelink.assets.linkage.model.estimate import Observations, estimate
from badgelink.assets.linkage.model.models import MODELS, SCANS
from badgelink.assets.linkage.model.sampling import RANDOM_PAIRS, count_non_matches
from badgelink.assets.linkage.model.weights import Fit, Scores, prior_shift, score
from badgelink.assets.linkage.profile.frequencies import SMALLEST_CROWD
from badgelink.assets.linkage.profile.groups import Groups
from badgelink.assets.linkage.profile.records import Records

_MOST_FITTED = 8_000  # scans
_PSEUDO_SCANS = 5
_ALWAYS_KEPT, _WORTH_KEEPING = 3, 0.0005


@dataclass(frozen=True)
class Owners:
    """A scan's likelier candidates, best first. The left row is the scan, the right the person's registration."""

    fit: Fit
    compared: Compared
    scores: Scores
    rival_bits: Array
    probabilities: Array
    ranks: Array
    is_decided: Array


@dataclass(frozen=True)
class _Attendance:
    """One registration for each person and edition that has scans."""

    keys: Array
    rows: Array

    @classmethod
    def of(cls, editions: Array, people: Array) -> "_Attendance":
        rows = np.flatnonzero(np.isin(editions[: len(people)], editions[len(people) :]))
        keys = pack(editions[rows], people[rows])
        order = np.argsort(keys, kind="stable")
        order = order[is_first(keys[order])]
        return cls(keys[order], rows[order].astype(np.int32))

    def row_of(self, editions: Array, people: Array) -> Array:
        return at(self.rows, find(self.keys, pack(editions, people)))


def match_scans(comparer: Comparer, people: Array, rulings: Rulings) -> Owners:
    records, layout, editions = comparer.records, comparer.layout, comparer.records.codes["edition"]
    scans = np.arange(records.registrations, len(records.keys), dtype=np.int32)
    attendance = _Attendance.of(editions, people)
    scan, person, ruled = _candidates(records, scans, people, attendance, rulings)
    strangers = _random_attendees(scans, editions, attendance)
    groups, group_of = _groups(records, scans, people, np.append(person, people[strangers[1]]))

    compared = comparer.compare(groups, group_of[scan], group_of[person])
    registration = attendance.row_of(editions[scan], person)
    registration = np.where(registration >= 0, registration, person)
    compared = replace(compared, model=np.full(len(scan), MODELS.index(SCANS), np.int8), right_row=registration)
    attendees = np.bincount(unpack(attendance.keys)[0], minlength=int(editions.max(initial=0)) + 1)
    crowds = np.maximum(attendees, SMALLEST_CROWD)[editions[scan]]
    owner = scan - records.registrations

    fitted = scans[attendees[editions[scans]] > 0]
    fitted = fitted[evenly(len(fitted), _MOST_FITTED)]
    drawn = np.flatnonzero(np.isin(scan, fitted))
    shifts = (compared.rarity.sum(axis=0) + compared.overlap) / PER_BIT + prior_shift(compared, crowds)
    random, everyone = (group_of[strangers[0]], group_of[people[strangers[1]]]), np.arange(len(groups))
    seen = Observations(
        patterns=Patterns(compared.codes[:, drawn], shifts[drawn], np.ones(len(drawn)), owner[drawn]),
        non_matches=count_non_matches(comparer, groups, SCANS, everyone, np.zeros_like(everyone), random),
        labelled_matches=np.zeros(len(layout.cells)),
        crowd=float(np.median(crowds)) if len(crowds) else SMALLEST_CROWD,
        pairs=len(scan),
        # The odds that a scan is of somebody who registered.
        prior_of=lambda owned: (owned + _PSEUDO_SCANS) / (len(fitted) - owned + _PSEUDO_SCANS / SCANS.partners),
    )
    fit = estimate(layout, SCANS, seen, "em")
    return _ranked(fit, compared, score(layout, {SCANS: fit}, compared, crowds), owner, ruled)


def _candidates(
    records: Records,
    scans: Array,
    people: Array,
    attendance: _Attendance,
    rulings: Rulings,
) -> tuple[Array, Array, Array]:
    """Scans, the people they may belong to, and what was decided of each pair: 1 yes, -1 no, 0 nothing."""
    editions, found = records.codes["edition"], [np.zeros(0, dtype=np.int64)]
    if len(scans):
        attends = np.zeros(len(people), dtype=bool)
        attends[people[attendance.rows]] = True
        present = np.flatnonzero(np.isin(editions[: len(people)], editions[scans]))
        keys = keys_of(records, Groups.singly(records), np.append(present, scans))
        for rows, scan_rules in (present, rules.for_scans()), (np.flatnonzero(attends[people]), rules.by_contact()):
            pairs = block_across(keys, scans, rows, scan_rules)
            is_there = attendance.row_of(editions[pairs.right], people[pairs.left]) >= 0
            found.append(pack(pairs.right, people[pairs.left])[is_there])
    decided_scan, decided_row, is_owner = rulings.scans
    decided = pack(decided_scan, people[decided_row])
    keys_found = distinct(np.concatenate([*found, decided[is_owner]]))
    ruled = np.zeros(len(keys_found) + 1, dtype=np.int8)
    ruled[find(keys_found, decided)] = np.where(is_owner, 1, -1)
    return *unpack(keys_found), ruled[:-1]


def _random_attendees(scans: Array, editions: Array, attendance: _Attendance) -> tuple[Array, Array]:
    generator = np.random.default_rng(0)
    drawn = generator.choice(scans, min(RANDOM_PAIRS, 20 * len(scans)))
    attended = unpack(attendance.keys)[0]
    starts, ends = np.searchsorted(attended, editions[drawn]), np.searchsorted(attended, editions[drawn], "right")
    is_possible = ends > starts
    return drawn[is_possible], attendance.rows[generator.integers(starts[is_possible], ends[is_possible])]


def _groups(records: Records, scans: Array, people: Array, wanted: Array) -> tuple[Groups, Array]:
    """The wanted people and every scan as groups, and the group of each lead row."""
    leads = np.append(distinct(wanted), scans).astype(np.int32)
    group_of = np.full(len(records.keys), -1, dtype=np.int32)
    group_of[leads] = np.arange(len(leads))
    owners = group_of[np.append(people, scans)]
    rows = np.flatnonzero(owners >= 0)
    return Groups.of_rows(records, rows, owners[rows], leads), group_of


def _ranked(fit: Fit, compared: Compared, scores: Scores, owner: Array, ruled: Array) -> Owners:
    odds = np.where(ruled < 0, 0, np.exp2(scores.total / PER_BIT))
    probabilities = one_owner(odds, owner)
    order = np.lexsort((-scores.total, -ruled, owner))
    starts, lengths = runs(owner[order])
    ranks = np.empty(len(order), dtype=np.int32)
    ranks[order] = np.arange(len(order)) - np.repeat(starts, lengths) + 1
    # The best candidate's odds can swamp a float, so its rivals are summed apart and never by subtraction.
    lesser = np.bincount(owner, odds * (ranks > 1))[owner]
    rivals = np.where(ranks == 1, lesser, np.bincount(owner, odds * (ranks == 1))[owner] + np.maximum(lesser - odds, 0))
    is_settled = np.isin(owner, owner[ruled > 0])
    probabilities = np.where(is_settled, ranks == 1, probabilities)
    kept = order[((ranks <= _ALWAYS_KEPT) | (probabilities >= _WORTH_KEEPING))[order]]
    return Owners(
        fit,
        compared.take(kept),
        Scores(scores.parts[:, kept], scores.prior[kept], scores.total[kept]),
        hundredths(-np.log2(1 + rivals[kept])),
        probabilities[kept],
        ranks[kept],
        (is_settled | (ruled < 0))[kept],
    )
