"""From the keys in a decision to today's people, and back."""

from collections.abc import Iterable

import numpy as np
from duckdb import DuckDBPyConnection

from badgelink.assets.store.claims import Keys


def among(keys: Iterable[int]) -> str:
    """The keys as an SQL subquery. DuckDB binds a long Python list item by item, and splits text much faster."""
    listed = ",".join(f"{key:d}" for key in keys)
    return f"(select unnest('[{listed}]'::bigint[]))"


def people_of(db: DuckDBPyConnection, keys: Iterable[int]) -> dict[int, str]:
    """The person of each key that is a registration in the warehouse."""
    query = f"select registration_key, person_id from registration_people where registration_key in {among(keys)}"
    return dict(db.execute(query).fetchall())


class PersonIndex:
    """`people_of` from memory, for a caller that asks after every key press."""

    def __init__(self, db: DuckDBPyConnection) -> None:
        table = db.sql("select registration_key, person_id from registration_people order by 1").to_arrow_table()
        self._keys, self._people = table["registration_key"].to_numpy(), table["person_id"].combine_chunks()

    def people_of(self, keys: Iterable[int]) -> dict[int, str]:
        wanted = np.fromiter(keys, np.int64)
        places = self._keys.searchsorted(wanted)
        is_found = places < self._keys.searchsorted(wanted, "right")
        return dict(zip(wanted[is_found].tolist(), self._people.take(places[is_found]).to_pylist(), strict=True))


def keys_of(db: DuckDBPyConnection, person_id: str) -> Keys:
    rows = db.execute("select registration_key from registration_people where person_id = ?", [person_id]).fetchall()
    return frozenset(key for (key,) in rows)
