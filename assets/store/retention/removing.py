"""Recording a removal in the store. It counts as an erasure, so `safeguard` carries it out and each feed is told."""

from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any

from duckdb import DuckDBPyConnection

from badgelink.assets.fields import CONTACTS
from badgelink.assets.store.erased.companies import company_traces
from badgelink.assets.store.erased.forgetting import forget_people
from badgelink.assets.store.identity.person_ids import keys_claiming
from badgelink.assets.store.keys.ledgers import drop_entries
from badgelink.assets.store.refusals import save_refusals
from badgelink.assets.store.retention.closed import close_editions
from badgelink.assets.store.retention.keeping_out import remember_contacts
from badgelink.assets.store.retention.refusers import remember_refusers
from badgelink.assets.warehouse import LOOKALIKES

_IDS = """
select person_id, person_id from expired_people
union all select old_person_id, person_id from person_redirects semi join expired_people using (person_id)
"""

# The refusals that no later yes has ended.
_STANDING = """
select person_id, purpose, max(refusal_year), epoch(max(refused_at))::bigint
from refusals semi join expired_people using (person_id) join people using (person_id)
where if(purpose = 'marketing', not has_marketing_consent, person_id not in (select person_id from standing_consents))
group by person_id, purpose
"""

# While a doubtful pair waits, either one's refusal withholds the other's details. Nobody can decide it after this.
_OF_LOOKALIKES = f"""
with pairs as {LOOKALIKES},
withheld as (
    select registration_key, person_id as other_id
    from registration_people semi join (from registrations where has_consent) using (registration_key)
    anti join standing_consents using (registration_key) anti join expired_people using (person_id)
)
select registration_key, purpose, refusal_year, epoch(refused_at)::bigint, false
from refusals semi join expired_people using (person_id) join pairs using (person_id) join withheld using (other_id)
where purpose = 'sharing'
"""


def record_removal(store: Connection, db: DuckDBPyConnection, closing: Mapping[str, dict[str, Any] | None]) -> None:
    """Remove what `find_due` has marked in `db`, and close the editions `closing`, each with its facts."""
    close_editions(store, db, closing)
    owners = dict(db.execute(_IDS).fetchall())
    keys = [key for (key,) in db.execute("select key from marked").fetchall()]
    claims = keys_claiming(store, owners)
    absent = forget_people(store, list(owners), keys, company_traces(db))

    # Under every row that they had, so that it holds whichever address they come back with.
    standing: dict[str, list[tuple[str, int, int | None]]] = {}
    for person_id, purpose, year, time in db.execute(_STANDING).fetchall():
        standing.setdefault(person_id, []).append((purpose, year, time))
    save_refusals(store, ((key, *each, False) for key, id in claims.items() for each in standing.get(owners[id], ())))
    save_refusals(store, db.execute(_OF_LOOKALIKES).fetchall())

    for name, dropped, _ in drop_entries(store, [*keys, *absent]):
        remember_refusers(store, dropped)
        if name.startswith(f"{CONTACTS}/"):
            remember_contacts(store, dropped)
