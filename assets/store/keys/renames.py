"""Recognising an edition under another name.

Next year's edition has many of the same visitors, so a likeness is not enough. Times of registration settle it, since
nobody registers for two editions in the same minute. Without them, nearly every row has to be the same.
"""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from badgelink.assets.fields import CONTACTS
from badgelink.assets.store.keys.ledgers import Summary, detail_hashes

_SHARE_WITH_TIMES = 0.5
_SHARE_IN_ONE_YEAR = 0.8


def same_rows_as(name: str, marks: pa.Table, ledgers: Mapping[str, Summary]) -> list[str]:
    """The other ledgers whose rows are this edition's, the closest first. None if its own ledger fits it as well."""
    hashes = detail_hashes(marks)
    everyone, timed = np.sort(hashes), np.sort(hashes[marks["time"].to_numpy() != 0])

    def share(ledger: Summary, among: np.ndarray) -> float:
        sketch = np.frombuffer(ledger.sketch, "<u8")
        found = among.searchsorted(sketch, "right") > among.searchsorted(sketch)
        return float(found.mean()) if len(found) else 0

    def is_same(other: str, ledger: Summary) -> bool:
        least = _SHARE_IN_ONE_YEAR if _year(other) == _year(name) else 1
        sizes = sorted((len(marks), ledger.size))
        is_alike = share(ledger, everyone) >= least and sizes[0] >= least * sizes[1]
        return is_alike or share(ledger, timed) >= _SHARE_WITH_TIMES

    if name in ledgers and share(ledgers[name], everyone) >= _SHARE_WITH_TIMES:
        return []
    found = [other for other, ledger in ledgers.items() if other != name and is_same(other, ledger)]
    return sorted(found, key=lambda other: (-share(ledgers[other], everyone), _year(other) != _year(name)))


def _year(name: str) -> str:
    """All sources of contacts are of one time, the present."""
    show, _, edition = name.partition("/")
    return show if show == CONTACTS else edition[:4]
