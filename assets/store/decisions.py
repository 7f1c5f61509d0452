"""Reviewers' decisions."""

import pyarrow as pa

from badgelink.assets.store.database import open_store
from badgelink.assets.warehouse import Warehouse

LINKS = pa.schema([("left_key", pa.int64()), ("right_key", pa.int64()), ("is_same", pa.bool_())])


def current_decisions(warehouse: Warehouse) -> pa.Table:
    """The links of every decision that stands, in the order made."""
    with open_store(warehouse) as store:
        rows = store.execute(
            "select left_key, right_key, is_same from decision_links join decisions using (decision_id) "
            "where withdrawn_at is null order by decision_id, left_key, right_key"
        ).fetchall()
    links = [{"left_key": left, "right_key": right, "is_same": bool(same)} for left, right, same in rows]
    return pa.Table.from_pylist(links, LINKS)
