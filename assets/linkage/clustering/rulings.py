"""Reviewers' decisions, as links that must be made and links that no chain of merges may make."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage.arrays.codes import MISSING, Array, distinct, pack, tally, unpack
from badgelink.assets.linkage.profile.records import Records

GONE = "a registration or scan is no longer in the input"
CONTRADICTED = "contradicts another decision"


@dataclass(frozen=True)
class Rulings:
    """Pairs of rows."""

    joins: tuple[Array, Array]  # no more than it takes to join every pair that is the same
    apart: tuple[Array, Array]
    scans: tuple[Array, Array, Array]  # a scan, a registration, and whether it is the owner's
    scan_decisions: pa.Table  # the same, as given
    conflicts: pa.Table

    def given_people(self, people: Array) -> "Rulings":
        """Without the decisions about a scan that give it two owners, or both give and deny it one."""
        scan, row, is_owner = self.scans
        owners, denied = (distinct(pack(scan[side], people[row[side]])) for side in (is_owner, ~is_owner))
        scans_owned, times = tally(unpack(owners)[0])
        disputed = np.isin(scan, np.append(scans_owned[times > 1], unpack(np.intersect1d(owners, denied))[0]))
        conflicts = pa.concat_tables([self.conflicts, _conflicts(self.scan_decisions, disputed, CONTRADICTED)])
        kept = scan[~disputed], row[~disputed], is_owner[~disputed]
        return replace(self, scans=kept, scan_decisions=self.scan_decisions.filter(~disputed), conflicts=conflicts)

    @property
    def rows(self) -> Array:
        return np.concatenate([*self.joins, *self.apart])


def read_rulings(records: Records, decisions: pa.Table) -> Rulings:
    left, right = records.find(decisions["left_key"], decisions["right_key"])
    is_same = decisions["is_same"].to_numpy(zero_copy_only=False).astype(bool)
    is_gone = (left == MISSING) | (right == MISSING)
    is_scan = ~is_gone & (left >= records.registrations)
    same, different = ~is_gone & ~is_scan & is_same, ~is_gone & ~is_scan & ~is_same

    # Where "same" decisions chain across a "different" one, none of that chain is applied: a false merge is worse.
    chain, is_needed = _chains(left[same], right[same], len(records.keys))
    is_broken = different & (chain[left] == chain[right])
    is_contradicted = is_broken | (same & np.isin(chain[left], chain[left[is_broken]]))
    joins = np.flatnonzero(same)[is_needed & ~is_contradicted[same]]
    conflicts = _conflicts(decisions, is_gone, GONE), _conflicts(decisions, is_contradicted, CONTRADICTED)
    return Rulings(
        joins=(left[joins], right[joins]),
        apart=(left[different], right[different]),
        scans=(left[is_scan], right[is_scan], is_same[is_scan]),
        scan_decisions=decisions.filter(is_scan),
        conflicts=pa.concat_tables(conflicts),
    )


def joined(rulings: Rulings, count: int) -> Array:
    """For each row, one that stands for all those decided to be the same as it."""
    return _chains(*rulings.joins, count)[0]


def _conflicts(decisions: pa.Table, which: Array, reason: str) -> pa.Table:
    chosen = decisions.select(["left_key", "right_key", "is_same"]).filter(which)
    return chosen.append_column("reason", pa.repeat(reason, len(chosen)))


def _chains(left: Array, right: Array, count: int) -> tuple[Array, Array]:
    """Union-find, in plain Python because people make decisions by the thousand at most."""
    parents: dict[int, int] = {}

    def root(row: int) -> int:
        while (parent := parents.get(row, row)) != row:
            parents[row] = row = parents.get(parent, parent)
        return row

    is_needed = np.zeros(len(left), dtype=bool)
    for index, pair in enumerate(zip(left.tolist(), right.tolist(), strict=True)):
        low, high = sorted(map(root, pair))
        if low != high:
            parents[high], is_needed[index] = low, True
    chain = np.arange(count, dtype=np.int32)
    linked = list(parents)
    chain[linked] = [root(row) for row in linked]
    return chain, is_needed
