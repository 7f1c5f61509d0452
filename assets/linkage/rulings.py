"""Reviewers' decisions, as links that must be made and links that no chain of merges may make."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage.arrays import MISSING, Array, at, find
from badgelink.assets.linkage.records import Records

GONE = "a registration or scan is no longer in the input"
CONTRADICTED = "contradicts another decision"


@dataclass(frozen=True)
class Rulings:
    """Pairs of rows."""

    joins: tuple[Array, Array]  # no more than it takes to join every pair that is the same
    apart: tuple[Array, Array]
    scans: tuple[Array, Array, Array]  # a scan, a registration, and whether it is the owner's
    conflicts: pa.Table

    @property
    def rows(self) -> Array:
        return np.concatenate([*self.joins, *self.apart])


def rows_of(records: Records, pairs: pa.Table) -> tuple[Array, Array]:
    """The rows of a table's left_key and right_key, or MISSING."""
    wanted = np.append(pairs["left_key"].to_numpy(), pairs["right_key"].to_numpy())
    rows = np.flatnonzero(np.isin(records.keys, wanted)) if len(wanted) else np.zeros(0, dtype=np.int64)
    rows = rows[np.argsort(records.keys[rows])]
    left, right = np.split(at(rows, find(records.keys[rows], wanted)).astype(np.int32), 2)
    return left, right


def read_rulings(records: Records, decisions: pa.Table) -> Rulings:
    left, right = rows_of(records, decisions)
    is_same = decisions["is_same"].to_numpy(zero_copy_only=False).astype(bool)
    is_gone = (left == MISSING) | (right == MISSING)
    is_scan = ~is_gone & (left >= records.registrations)
    same, different = ~is_gone & ~is_scan & is_same, ~is_gone & ~is_scan & ~is_same

    # Where "same" decisions chain across a "different" one, none of that chain is applied: a false merge is worse.
    chain, is_needed = _chains(left[same], right[same], len(records.keys))
    is_broken = different & (chain[left] == chain[right])
    is_contradicted = is_broken | (same & np.isin(chain[left], chain[left[is_broken]]))
    joins = np.flatnonzero(same)[is_needed & ~is_contradicted[same]]
    reported = np.flatnonzero(is_gone | is_contradicted)
    conflicts = decisions.select(["left_key", "right_key", "is_same"]).take(reported)
    reasons = pa.array([GONE, CONTRADICTED]).take(is_contradicted[reported].astype(np.int8))
    return Rulings(
        joins=(left[joins], right[joins]),
        apart=(left[different], right[different]),
        scans=(left[is_scan], right[is_scan], is_same[is_scan]),
        conflicts=conflicts.append_column("reason", reasons),
    )


def joined(rulings: Rulings, count: int) -> Array:
    """For each row, one that stands for all those decided to be the same as it."""
    return _chains(*rulings.joins, count)[0]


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
