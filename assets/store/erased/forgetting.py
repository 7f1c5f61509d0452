"""Recording an erasure: what the store starts to keep of the person, and what it stops keeping."""

from collections.abc import Callable, Collection, Iterable
from datetime import date
from sqlite3 import Connection

import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.store import erasures
from badgelink.assets.store.corrections import forget_labels, forget_pins
from badgelink.assets.store.database import open_store
from badgelink.assets.store.erased.absent import mixed_marks
from badgelink.assets.store.erased.companies import CompanyTraces
from badgelink.assets.store.erased.hashes import Hash
from badgelink.assets.store.exports import forget_exported
from badgelink.assets.store.handovers import forget_handovers
from badgelink.assets.store.identity.company_ids import forget_company_marks
from badgelink.assets.store.identity.person_ids import forget_person_ids
from badgelink.assets.store.keys import ledgers
from badgelink.assets.store.keys.version_1 import adopt_keys
from badgelink.assets.store.refusals import forget_refusals
from badgelink.assets.store.retention.closed import forget_attendances
from badgelink.assets.store.retention.refusers import forget_refusers
from badgelink.assets.warehouse import Warehouse


def record_erasure(
    warehouse: Warehouse,
    person_ids: list[str],
    keys: Collection[int],
    hashes: Callable[[str], Iterable[Hash]],
    digests: Callable[[], Iterable[bytes]] = list,
    companies: CompanyTraces | None = None,
) -> None:
    """All of it or none. `keys` are those of the person's published rows, and `hashes` hashes them with a salt.

    `digests` then gives those by which an officer may have admitted the rows. `companies` are the company names
    and domains that only those rows gave.
    """
    adopt_keys(warehouse)
    with open_store(warehouse, lock=True) as store:
        salt = erasures.salt(store)
        erasures.add_hashes(store, dict.fromkeys(hashes(salt), date.today()))
        erasures.drop_admissions(store, digests())
        absent = forget_people(store, person_ids, keys, companies)
        ledgers.spend_keys(store, [*keys, *absent])
        for name, dropped, kept in ledgers.drop_entries(store, [*keys, *absent]):
            forget_refusals(store, forget_refusers(store, dropped))
            is_absent = pc.is_in(dropped["key"], pa.array(absent, pa.int64()))
            if len(away := dropped.filter(pc.and_(is_absent, pc.is_null(dropped["claim_marks"])))):
                # Another person's registration that reads the same is spared. A scan that does is theirs.
                registrations = kept.filter(pc.equal(kept["exhibitor"], 0))
                theirs, others = (set(mixed_marks(each, salt).tolist()) for each in (away, registrations))
                erasures.add_marks(store, name, theirs - others)


def forget_people(
    store: Connection, person_ids: list[str], keys: Collection[int], companies: CompanyTraces | None
) -> set[int]:
    """Log an erasure, and drop all that the store holds on these people but their entries in the ledgers.

    Gives the keys that they had beside `keys`, of rows that have left the input.
    """
    erasures.add_erasure(store, person_ids)
    forget_exported(store, person_ids)
    forget_pins(store, person_ids)
    forget_attendances(store, person_ids)
    if companies:
        forget_labels(store, companies.labels)
        forget_company_marks(store, companies.marks)
    absent = forget_person_ids(store, person_ids) - set(keys)
    forget_handovers(store, [*keys, *absent])
    forget_refusals(store, [*keys, *absent])
    return absent
