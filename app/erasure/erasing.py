"""An erasure, from the ids and addresses that the organiser gives to its record in the store."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from duckdb import DuckDBPyConnection

from badgelink.app.erasure.choosing import hashes_of_marked, mark_rows
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.fields import CONTACTS
from badgelink.assets.linkage.profile.contacts import ROLE_MAILBOXES
from badgelink.assets.reports.addresses import is_address
from badgelink.assets.reports.lookup import Found, NotFound, Scan, resolve_all
from badgelink.assets.store.corrections import standing_corrections
from badgelink.assets.store.database import open_store
from badgelink.assets.store.erased.companies import company_traces
from badgelink.assets.store.erased.forgetting import record_erasure
from badgelink.assets.store.erased.returning import digests_of_marked
from badgelink.assets.store.erasures import erasure_times
from badgelink.assets.store.exports import feeds_holding
from badgelink.assets.store.handovers import handovers_of
from badgelink.assets.store.identity.person_ids import keys_claiming
from badgelink.assets.warehouse import Warehouse


@dataclass(frozen=True)
class Line:
    """A line of the input that holds somebody's details."""

    whose: str | None  # a person id; none for a visitor who was only scanned
    source_file: str
    source_line: int
    kind: str
    name: str | None
    email: str | None
    company: str | None


@dataclass(frozen=True)
class Request:
    """What was asked for, sorted by what can be done about it."""

    found: list[Found] = field(default_factory=list)
    absent_addresses: list[str] = field(default_factory=list)  # not in the warehouse, and to be kept out
    already_erased: dict[str, str] = field(default_factory=dict)  # ids, with when
    problems: list[str] = field(default_factory=list)  # why each of the rest is left undone


@dataclass(frozen=True)
class Erasure:
    request: Request
    person_ids: list[str]  # with those that redirect to them
    lines: list[Line]
    copies: list[str]  # files with rows that were set aside as repeats, and may repeat these lines
    lookalikes: list[str]  # people who stay, but may be one of these
    exhibitors: list[tuple[str, str, str | None]]  # show/edition/exhibitor, what they hold, and whose it is
    feeds: list[str]  # those whose CRM has been told of any of these people


_LINES = " union all ".join(
    f"""select whose, source_file, source_line,
        case when not is_erased then 'email only' when "show" = '{CONTACTS}' then 'contact' else '{kind}' end,
        if(is_erased, concat_ws(' ', first_name, last_name), null), email, if(is_erased, company, null)
    from {kind}s join marked using (source_file, source_line)"""
    for kind in ("registration", "scan")
)
_COPIES = """
select distinct r.source_file from rejected_rows r
join (select distinct source_file from marked) m on ends_with(reason, ' ' || m.source_file) order by 1
"""
_LOOKALIKES = """
with erased as (select whose from subjects where whose is not null)
select unnest([left_person_id, right_person_id]) as person_id from review_queue
where left_person_id in (from erased) or right_person_id in (from erased)
union select r.person_id from input_rows r join certain_rows c using (name)
where r.standing = 'registered' and name != '' and (r.address = c.address or r.company_key = c.company_key)
except from erased
order by 1
"""
_RETIRED = "select old_person_id, person_id from person_redirects semi join subjects on whose = person_id order by 1"
_SCANNED = """
select concat_ws('/', "show", scans.edition, exhibitor), 'has a scan', whose
from scans join marked using (source_file, source_line) where is_erased
"""
_PINNED_ADDRESSES = f"""
select email from people semi join subjects on whose = person_id
where email_from is null and not regexp_matches(split_part(email, '@', 1), '{ROLE_MAILBOXES}')
"""
_MAY_BE_OWN = f"select not regexp_matches(split_part(one_spelling(first_address(?)), '@', 1), '{ROLE_MAILBOXES}')"


def plan_erasure(warehouse: Warehouse, db: DuckDBPyConnection, wanted: Sequence[str]) -> Erasure:
    """Work out what would go. `db` keeps the plan in temporary tables, for `record`."""
    request = _sort_out(warehouse, db, wanted)
    scans = [each.scan_key for each in request.found if isinstance(each, Scan)]
    mark_rows(db, [each.person_id for each in request.found if not isinstance(each, Scan)], scans)

    def column(query: str) -> list[str]:
        return [value for (value,) in db.execute(query).fetchall()]

    owners = {each: each for each in column("select whose from subjects where whose is not null order by 1")}
    owners |= dict(db.execute(_RETIRED).fetchall())
    with open_store(warehouse) as store:
        claims = keys_claiming(store, owners)
        given = [
            ("/".join(each[1:4]), f"was given details on {each.given_at[:10]}", owners[claims[each.registration_key]])
            for each in handovers_of(store, claims)
        ]
        feeds = feeds_holding(store, list(owners))
    return Erasure(
        request,
        person_ids=list(owners),
        lines=[Line(*row) for row in db.execute(f"{_LINES} order by 1, 2, 3").fetchall()],
        copies=column(_COPIES),
        lookalikes=column(_LOOKALIKES),
        exhibitors=sorted({*given, *db.execute(_SCANNED).fetchall()}, key=str),
        feeds=feeds,
    )


def record(erasure: Erasure, db: DuckDBPyConnection, warehouse: Warehouse) -> None:
    """Put the erasure in the store, from where `safeguard` carries it out. `db` is the connection that planned it."""
    keys = [key for (key,) in db.execute("select key from marked where is_erased").fetchall()]
    pinned = [email for (email,) in db.execute(_PINNED_ADDRESSES).fetchall()]
    hashes = partial(hashes_of_marked, db, [*erasure.request.absent_addresses, *pinned])
    record_erasure(warehouse, erasure.person_ids, keys, hashes, partial(digests_of_marked, db), company_traces(db))


def _sort_out(warehouse: Warehouse, db: DuckDBPyConnection, wanted: Sequence[str]) -> Request:
    request, erased = Request(), erasure_times(warehouse)
    texts = [text.strip() for text in wanted]
    answers = resolve_all(db, [text for text in texts if text not in erased])
    pins = [each.change for each in standing_corrections(warehouse)]
    pinned = {pin.value: pin.person_id for pin in pins if pin.field == "email"}  # some wait for a run
    for number, text in enumerate(texts, start=1):
        entry = f"Entry {number}: " if texts[1:] else ""
        if text in erased:
            request.already_erased[text] = erased[text]
        elif not isinstance(answer := answers[text], BadgelinkError):
            request.found.append(answer)
        elif not (isinstance(answer, NotFound) and is_address(text)):
            request.problems.append(f"{entry}{answer}")
        elif owner := pinned.get(text.lower()):
            request.problems.append(f"{entry}That address is only in a pin on {owner}. Name that id, or withdraw it.")
        elif db.execute(_MAY_BE_OWN, [text]).fetchall() == [(True,)]:
            request.absent_addresses.append(text)
        else:
            request.problems.append(f"{entry}{answer} Nor can it be kept out, as it is no one person's address.")
    return request
