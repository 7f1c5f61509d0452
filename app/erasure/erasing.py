"""An erasure, from the ID that the organiser gives to its record in the store."""

from dataclasses import dataclass
from functools import partial

from duckdb import DuckDBPyConnection

from badgelink.app.erasure.choosing import hashes_of_marked, mark_rows
from badgelink.assets.reports.lookup import Scan, resolve
from badgelink.assets.store.erased.forgetting import record_erasure
from badgelink.assets.warehouse import Warehouse


@dataclass(frozen=True)
class Line:
    """A line of the input that holds the person's details."""

    source_file: str
    source_line: int
    kind: str
    name: str | None
    email: str | None
    company: str | None


@dataclass(frozen=True)
class Erasure:
    person_ids: list[str]  # the current id first, then those that redirect to it; none for a scan of a stranger
    lines: list[Line]
    copies: list[str]  # files with rows that were set aside as repeats, and may repeat these lines
    lookalikes: list[str]  # people who stay, but may be the same person


_LINES = " union all ".join(
    f"""select source_file, source_line, if(is_erased, '{kind}', 'email only'),
        if(is_erased, concat_ws(' ', first_name, last_name), null), email, if(is_erased, company, null)
    from {kind}s join marked using (source_file, source_line)"""
    for kind in ("registration", "scan")
)
_COPIES = """
select distinct r.source_file from rejected_rows r join marked m on ends_with(reason, ' ' || m.source_file) order by 1
"""
_LOOKALIKES = """
select unnest([left_person_id, right_person_id]) as person_id from review_queue
where $person_id in (left_person_id, right_person_id)
union select r.person_id from input_rows r join certain_rows c using (name)
where r.standing = 'registered' and name != '' and (r.address = c.address or r.company_key = c.company_key)
except select $person_id
order by 1
"""


def plan_erasure(db: DuckDBPyConnection, wanted: str) -> Erasure:
    found = resolve(db, wanted)
    if isinstance(found, Scan):
        scan_key = found.scan_key
        owner = "select if(status = 'matched', person_id, null) from scan_matches where scan_key = ?"
        [(person_id,)] = db.execute(owner, [scan_key]).fetchall()
    else:
        scan_key, person_id = None, found.person_id
    mark_rows(db, person_id, scan_key)

    def column(query: str, parameters: object = None) -> list[str]:
        return [value for (value,) in db.execute(query, parameters).fetchall()]

    retired = column("select old_person_id from person_redirects where person_id = ? order by 1", [person_id])
    return Erasure(
        person_ids=[person_id, *retired] if person_id else [],
        lines=[Line(*row) for row in db.execute(f"{_LINES} order by 1, 2").fetchall()],
        copies=column(_COPIES),
        lookalikes=column(_LOOKALIKES, {"person_id": person_id}),
    )


def record(erasure: Erasure, db: DuckDBPyConnection, warehouse: Warehouse) -> None:
    """Put the erasure in the store, from where `safeguard` carries it out. `db` is the connection that planned it."""
    keys = [key for (key,) in db.execute("select key from marked where is_erased").fetchall()]
    record_erasure(warehouse, erasure.person_ids, keys, partial(hashes_of_marked, db))
