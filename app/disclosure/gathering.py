"""Gathering what the warehouse and the store hold on one person, and nothing of anybody else."""

import json
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from duckdb import DuckDBPyConnection

from badgelink.assets.last_run import extra_headings
from badgelink.assets.reports.evidence import pair_evidence
from badgelink.assets.reports.leads import CONTACT_FLOOR
from badgelink.assets.reports.lookup import Found, Scan
from badgelink.assets.store.authors import now
from badgelink.assets.store.corrections import all_corrections
from badgelink.assets.store.database import open_store
from badgelink.assets.store.decisions import decisions_about
from badgelink.assets.store.exports import feeds_holding
from badgelink.assets.store.handovers import handovers_of
from badgelink.assets.store.identity.person_ids import keys_claiming
from badgelink.assets.store.retention.closed import past_attendances
from badgelink.assets.warehouse import LOOKALIKES, Warehouse, edition_order, records

Record = dict[str, Any]
WITHHELD = "(withheld: it is somebody else's)"

# A scan is surely theirs on the terms on which an exhibitor would get their details. It may be a stranger's otherwise.
_THEIRS = f"""
create temp table their_registrations as
select r.*, concat_ws('/', r.show, r.edition, r.registration_id) as full_id
from registrations r
semi join (from registration_people where person_id = getvariable('person')) using (registration_key);

create temp table near_scans as
with asked as (from scans where scan_key = getvariable('scan'))
select s.*, concat_ws('/', s.show, s.edition, s.exhibitor, s.scan_id) as full_id, match_probability,
    s.scan_key = getvariable('scan') or getvariable('person') is null
        or status = 'matched' and match_probability >= {CONTACT_FLOOR} as is_theirs
from scans s join scan_matches m using (scan_key)
where person_id = getvariable('person') and status != 'unmatched' or s.scan_key = getvariable('scan')
    or status != 'matched' and exists (
        from asked a where a.email_key = s.email_key and a.surname_key is not distinct from s.surname_key
            and a.given_key is not distinct from s.given_key);

-- An assistant's address or mobile may stand on their row.
create temp table others_contacts as
select if(has_own_email, email_key, null) as email_key, if(has_own_phone, phone_key, null) as phone_key
from registrations join registration_people using (registration_key)
where person_id is distinct from getvariable('person') and getvariable('person') is not null and (
    email_key in (select email_key from their_registrations union select email_key from near_scans)
    or phone_key in (select phone_key from their_registrations union select phone_key from near_scans));
"""

_CONTACTS = ", ".join(
    f"if({each}_key in (select {each}_key from others_contacts), $withheld, {each}) as {each}"
    for each in ("email", "phone")
)
_MATCHING_KEYS = (
    "lambda name: suffix(name, '_key') and name not in ('registration_key', 'scan_key', 'email_key', 'phone_key')"
)
_AS_READ = (
    "lambda name: not suffix(name, '_key')"
    " and name not in ('extra_keys', 'full_id', 'is_theirs', 'edition_year', 'is_contact', 'e164_phone')"
)
_IN_ORDER = 'order by $edition_order, "show", full_id'


def _as_read(rows: str) -> str:
    return f"select columns({_AS_READ}) from (select * replace ({_CONTACTS}) from {rows} {_IN_ORDER})"


# Each section's query. Whole rows are taken, so that a column which is added later is disclosed too.
_SECTIONS = {
    "merged_record": """
        select columns(lambda name: not suffix(name, '_from')) from people where person_id = getvariable('person')""",
    "employers": """
        select name as company, employments.* exclude (person_id) from employments join companies using (company_id)
        where person_id = getvariable('person') order by first_year, last_year, name""",
    "former_ids": "select old_person_id from person_redirects where person_id = getvariable('person') order by 1",
    "registrations": _as_read("their_registrations where not is_contact"),
    "contacts": _as_read("their_registrations where is_contact"),
    "derived_values": """
        select columns(lambda name: not prefix(name, 'contact_') and name != 'person_id')
        from lead_profiles where person_id = getvariable('person') order by $edition_order, "show" """,
    "attendance": """
        select * exclude (person_id) from attendances where person_id = getvariable('person')
        order by $edition_order, "show" """,
    "matching_keys": f"select full_id as registration, columns({_MATCHING_KEYS}) from their_registrations {_IN_ORDER}",
    "standing_consents": """
        select 'sharing with exhibitors' as purpose, "show", edition
        from (select distinct "show", edition from standing_consents where person_id = getvariable('person'))
        order by $edition_order, "show" """,
    "refusals": "select * exclude (person_id) from refusals where person_id = getvariable('person') order by all",
    "opt_out_lists": "select * exclude (person_id) from opt_outs where person_id = getvariable('person') order by all",
    "scans": _as_read("near_scans where is_theirs"),
}

_MERGES = """
select l.full_id, r.full_id, pair_id from merges
join their_registrations l on l.registration_key = left_key join their_registrations r on r.registration_key = right_key
order by all
"""
_DOUBTS = f"""
select other_id, match_probability from {LOOKALIKES} where person_id = getvariable('person')
union all select full_id, match_probability from near_scans where not is_theirs
order by 2 desc, 1
"""


@dataclass(frozen=True)
class Disclosure:
    name: str  # for its files
    facts: Record  # for the person
    doubts: list[tuple[str, float]]  # for the officer only: people and scans that may be theirs, and how likely


def gather(warehouse: Warehouse, db: DuckDBPyConnection, found: Found) -> Disclosure:
    """A scan that is surely somebody's stands for that person. Any other stands for a visitor who was only scanned."""
    scan_key = found.scan_key if isinstance(found, Scan) else None
    person_id = _sure_owner(db, found) if isinstance(found, Scan) else found.person_id
    db.execute("set variable person = ?::varchar", [person_id])
    db.execute("set variable scan = ?::bigint", [None if person_id else scan_key])
    db.execute(_THEIRS)
    order = edition_order(db)
    facts: Record = {"person_id": person_id, "written_at": now()}
    facts |= {name: _records(db, query.replace("$edition_order", order)) for name, query in _SECTIONS.items()}
    headings = extra_headings(db)
    for row in (*facts["registrations"], *facts["contacts"]):
        row["extras"] = dict(zip(headings, row["extras"], strict=False)) if row["extras"] else None
    for row in (row for name in _SECTIONS for row in facts[name]):
        row |= {column: json.loads(row[column]) for column in ("own_columns", "carried") if row.get(column)}
    facts["merges"] = [_merge(db, *row) for row in db.execute(_MERGES).fetchall()]
    with open_store(warehouse) as store:
        facts |= _from_store(store, db, [each for each in (person_id, *_former(facts)) if each])
    return Disclosure(person_id or f"scan-{scan_key}", facts, db.execute(_DOUBTS).fetchall())


def _sure_owner(db: DuckDBPyConnection, scan: Scan) -> str | None:
    query = f"select min(person_id) from scan_matches where scan_key = ? and match_probability >= {CONTACT_FLOOR}"
    return db.execute(f"{query} and status = 'matched'", [scan.scan_key]).fetchall()[0][0]


def _former(facts: Record) -> list[str]:
    return [row["old_person_id"] for row in facts["former_ids"]]


def _records(db: DuckDBPyConnection, query: str) -> list[Record]:
    return records(db, query, {"withheld": WITHHELD} if "$withheld" in query else None)


def _merge(db: DuckDBPyConnection, left: str, right: str, pair_id: int | None) -> Record:
    merge: Record = {"registration": left, "merged_with": right}
    if pair_id is None:
        return merge | {"reason": "a reviewer's decision"}
    evidence = pair_evidence(db, pair_id)
    bits = {f"{part.field}: {part.level}": float(part.bits) for part in evidence.parts if part.bits}
    bits |= {"before any evidence": float(evidence.prior_bits), "total": float(evidence.posterior_bits)}
    return merge | {"reason": "the evidence", "match_probability": evidence.probability, "bits": bits}


def _from_store(store: Connection, db: DuckDBPyConnection, person_ids: list[str]) -> Record:
    query = (
        "select registration_key, full_id from their_registrations union all select scan_key, full_id from near_scans"
    )
    names = dict(db.execute(f"{query} where is_theirs").fetchall())
    claimed = keys_claiming(store, person_ids)
    decisions = [
        {
            "decision": "one person" if each.claim.is_same else "not the same person as another record",
            "about": sorted(names[key] for key in each.claim.keys & names.keys()),
            "decided_at": each.decided_at,
        }
        for each in decisions_about(store, names)
    ]
    given = dict.fromkeys(each[1:] for each in handovers_of(store, claimed))
    return {
        "decisions": decisions,
        "pinned_values": [
            {"field": pin.field, "value": pin.value, "pinned_at": each.made_at, "withdrawn_at": each.withdrawn_at}
            for each in all_corrections(store)
            if (pin := each.change).person_id in person_ids
        ],
        "given_to_exhibitors": [
            dict(zip(("show", "edition", "exhibitor", "given_at"), each, strict=True)) for each in given
        ],
        "past_attendances": past_attendances(store, person_ids=person_ids).drop_columns("id_then").to_pylist(),
        "crm_feeds": len(feeds_holding(store, person_ids)),
        "removed_registrations": len(claimed.keys() - names.keys()),
    }
