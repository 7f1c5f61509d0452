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
        erasures.add_erasure(store, person_ids)
        erasures.add_hashes(store, dict.fromkeys(hashes(salt), date.today()))
        erasures.drop_admissions(store, digests())
        forget_exported(store, person_ids)
        forget_pins(store, person_ids)
        if companies:
            forget_labels(store, companies.labels)
            forget_company_marks(store, companies.marks)
        absent = forget_person_ids(store, person_ids) - set(keys)
        ledgers.spend_keys(store, [*keys, *absent])
        forget_handovers(store, [*keys, *absent])
        forget_refusals(store, [*keys, *absent])
        _drop_entries(store, pa.array(keys, pa.int64()), pa.array(absent, pa.int64()), salt)


def _drop_entries(store: Connection, published: pa.Array, absent: pa.Array, salt: str) -> None:
    for name, summary in ledgers.summaries(store).items():
        entries = ledgers.entries_of(store, [name])
        is_absent = pc.is_in(entries["key"], absent)
        kept = entries.filter(pc.invert(pc.or_(is_absent, pc.is_in(entries["key"], published))))
        if len(kept) < len(entries):
            ledgers.save_ledger(store, name, summary, kept)
        if len(away := entries.filter(pc.and_(is_absent, pc.is_null(entries["claim_marks"])))):
            # Another person's registration that reads the same is spared. A scan that does is theirs.
            registrations = kept.filter(pc.equal(kept["exhibitor"], 0))
            theirs, others = (set(mixed_marks(each, salt).tolist()) for each in (away, registrations))
            erasures.add_marks(store, name, theirs - others)
