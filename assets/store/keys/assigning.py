"""A key for each of an edition's rows: the one that it had, or else one that nobody has ever had."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from badgelink.assets.arrow import with_columns
from badgelink.assets.intake.reader import EditionRows
from badgelink.assets.store.keys.by_claims import match_by_claims
from badgelink.assets.store.keys.ledgers import DOUBTS, ENTRIES
from badgelink.assets.store.keys.marks import MARKS
from badgelink.assets.store.keys.matching import Matches, match

Keys = NDArray[np.int64]


@dataclass(frozen=True)
class Assignment:
    keys: Keys  # one for each row
    entries: pa.Table  # the ledger as it is to be
    doubts: pa.Table
    returned: list[int]  # keys whose rows had left the input, and are back


def assign(marks: pa.Table, rows: EditionRows, entries: pa.Table, taken: Keys, copied: pa.Table) -> Assignment:
    """Give a key to each row of `marks`, from the ledger's `entries` where the row is surely the same.

    `rows` are what the marks were made from. `taken` are further keys that no row may get. `copied`
    are the entries of another edition of which this one is a copy: their keys stay there, and become doubts here.
    """
    keys, is_new = np.zeros(len(marks), np.int64), np.ones(len(marks), bool)
    arrived = marks.append_column("position", pa.arange(0, len(marks)))
    doubts = []

    def take(found: Matches) -> None:
        places = found.paired["position"].to_numpy()
        keys[places], is_new[places] = found.paired["key"].to_numpy(), False
        doubts.append(found.doubts)

    registrations, has_marks = rows.raw_registrations, pc.is_null(entries["claim_marks"])
    if len(marked := entries.filter(has_marks)):
        take(match(marked, arrived))
    if len(claimed := entries.filter(pc.invert(has_marks))) and len(
        left := np.flatnonzero(is_new[: len(registrations)])
    ):
        numbered = registrations.take(left).append_column("position", [left])
        take(match_by_claims(claimed, numbered.append_column("first_key", [first_keys(rows, is_new)[: len(left)]])))
    if len(copied):
        found = match(copied.filter(copied["is_present"]), arrived.filter(is_new))
        sure = {"former_key": found.paired["key"], "position": found.paired["position"]}
        doubts += [found.doubts, pa.table(sure | {"is_probable": pa.repeat(True, len(found.paired))})]
    keys[is_new] = _free(first_keys(rows, is_new), np.append(entries["key"].to_numpy(), taken))

    is_back = pc.is_in(entries["key"], pa.array(keys[~is_new]))
    present = {"key": keys, "is_present": np.ones(len(keys), bool), "claim_marks": pa.nulls(len(keys), pa.int64())}
    absent = entries.filter(pc.invert(is_back))
    absent = with_columns(absent, is_present=pa.repeat(False, len(absent)))
    return Assignment(
        keys,
        pa.concat_tables([pa.table(present | {name: marks[name] for name in MARKS}, schema=ENTRIES), absent]),
        pa.concat_tables([DOUBTS.empty_table(), *(_by_key(each, keys) for each in doubts)]),
        entries["key"].filter(pc.and_not(is_back, entries["is_present"])).to_pylist(),
    )


def first_keys(rows: EditionRows, wanted: NDArray[np.bool_] | None = None) -> Keys:
    """The key that each wanted row gets if it is free: half the MD5 of its full id, as in version 1 of the store."""
    parts = ((rows.raw_registrations, ["registration_id"]), (rows.raw_scans, ["exhibitor", "scan_id"]))
    joined = [
        pc.binary_join_element_wise(*table.select(["show", "edition", *ids]).columns, "\x1f") for table, ids in parts
    ]
    names = pa.chunked_array([chunk for each in joined for chunk in each.chunks], pa.string())
    names = (names if wanted is None else names.filter(wanted)).cast(pa.binary())
    digests = b"".join([hashlib.md5(name, usedforsecurity=False).digest() for name in names.to_numpy()])
    return (np.frombuffer(digests, "<u8")[1::2] >> 1).astype(np.int64)


def _free(wanted: Keys, taken: Keys) -> Keys:
    """Each wanted key or, where it is taken, the first free one of a series that starts from it."""
    used, keys = pa.array(taken), wanted.copy()
    places = np.arange(len(keys))
    while len(places := places[pc.is_in(keys[places], used).to_numpy(zero_copy_only=False)]):
        digests = b"".join(hashlib.sha256(b"%d" % key).digest()[:8] for key in keys[places].tolist())
        keys[places] = np.frombuffer(digests, "<u8") >> 1
    return keys


def _by_key(doubts: pa.Table, keys: Keys) -> pa.Table:
    return pa.table([doubts["former_key"], keys[doubts["position"].to_numpy()], doubts["is_probable"]], schema=DOUBTS)
