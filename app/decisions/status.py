"""What has become of each decision, so that none fails in silence."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from duckdb import DuckDBPyConnection

from badgelink.app.decisions.contradictions import contradictions, opponents
from badgelink.app.decisions.keys import among, people_of
from badgelink.assets.store.claims import Claim, Decision, Keys, in_force
from badgelink.assets.store.database import open_store
from badgelink.assets.store.keys.ledgers import possible_heirs
from badgelink.assets.text import counted, listed
from badgelink.assets.warehouse import Warehouse

State = Literal["holds", "waiting", "contradicted", "gone", "withdrawn"]

_IDS_SHOWN = 3
_IN_DOUBT = "for you to decide again"


@dataclass(frozen=True)
class Status:
    decision: Decision
    left_ids: list[str]  # today's people, or the scan; for a side that is only part of a person, its registrations
    right_ids: list[str]
    state: State
    note: str

    @property
    def needs_attention(self) -> bool:
        return self.state in ("contradicted", "gone") or self.note.startswith(_IN_DOUBT)


def statuses(warehouse: Warehouse, db: DuckDBPyConnection, decisions: Sequence[Decision]) -> list[Status]:
    """Give it every decision: whether one is contradicted depends on the others."""
    keys = {key for decision in decisions for key in decision.claim.keys}
    today = _Today(db, keys)
    with open_store(warehouse) as store:
        heirs = possible_heirs(store, keys - today.present(frozenset(keys)))
    in_doubt = _Today(db, {key for each in heirs.values() for key in each})
    found = contradictions(decisions, today.person_of)
    refused = {(left, right): why for left, right, why in db.execute(_REFUSED).fetchall()}
    parts: dict[int, list[Claim]] = {}
    for part in in_force(decisions):
        parts.setdefault(part.decision_id, []).append(part.claim)

    def judge(decision: Decision) -> tuple[State, str]:
        claim = decision.claim
        if decision.withdrawn_at:
            return "withdrawn", f"by {decision.withdrawn_by}, {short_time(decision.withdrawn_at)}"
        if others := opponents(decision.decision_id, found):
            return "contradicted", f"by {'decisions' if others[1:] else 'decision'} {listed(list(map(str, others)))}"
        if gone := [side for side in (claim.left, claim.right) if not today.present(side)]:
            likely = [in_doubt.present(frozenset().union(*(heirs.get(key, ()) for key in side))) for side in gone]
            if all(likely):
                rows = short_ids(in_doubt.full_ids(frozenset().union(*likely)))
                meanwhile = "is not applied" if claim.is_same else "still keeps them apart"
                return "waiting", f"{_IN_DOUBT}: a row has changed, and may now be {rows}; it {meanwhile}"
            return "gone", "from the input on one side; it applies again if that side comes back"
        missing = len(claim.keys - today.present(claim.keys))
        notes = [f"{counted(missing, 'registration')} no longer in the input"] if missing else []
        notes += ["cut down by a later split"] if parts[decision.decision_id] != [claim] else []
        if all(map(today.respects, parts[decision.decision_id])):
            return "holds", f"({'; '.join(notes)})" if notes else ""
        reasons = {refused[link] for link in claim.links() if link in refused} if refused else set()
        return "waiting", "; ".join(["for the next run", *notes, *(f"last run: {why}" for why in sorted(reasons))])

    return [Status(each, today.ids(each.claim.left), today.ids(each.claim.right), *judge(each)) for each in decisions]


def cited(decision: Decision) -> str:
    when = short_time(decision.decided_at)
    return f"decision {decision.decision_id} ({decision.claim.verdict}, by {decision.decided_by}, {when})"


def short_ids(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _IDS_SHOWN} more" if len(ids) > _IDS_SHOWN else ""
    return (", ".join(ids[:_IDS_SHOWN]) or "(gone)") + more


def short_time(at: str) -> str:
    return f"{at[:10]} {at[11:16]} UTC"


_REFUSED = "select left_key, right_key, reason from decision_conflicts"


class _Today:
    """What the published warehouse says of some keys."""

    def __init__(self, db: DuckDBPyConnection, keys: Collection[int]) -> None:
        self.person_of: Mapping[int, str] = people_of(db, keys)
        registrations = db.execute(f"""
            with named as (select * from registration_people where registration_key in {among(keys)}),
            sizes as (select person_id, count(*) as size from registration_people semi join named using (person_id)
                group by person_id)
            select registration_key, concat_ws('/', "show", edition, registration_id), size
            from named join sizes using (person_id)
        """).fetchall()
        scans = db.execute(f"""
            select scan_key, concat_ws('/', "show", edition, exhibitor, scan_id),
                if(status = 'matched', person_id, null)
            from scan_matches where scan_key in {among(keys)}
        """).fetchall()
        self._full_id = {key: full_id for key, full_id, _ in (*registrations, *scans)}
        self._size = {self.person_of[key]: size for key, _, size in registrations}
        self._owner = {key: owner for key, _, owner in scans}

    def present(self, keys: Keys) -> Keys:
        return frozenset(key for key in keys if key in self._full_id)

    def ids(self, side: Keys) -> list[str]:
        present, people = self.present(side), self._people(side)
        is_whole = sum(self._size[person] for person in people) == len(present)
        return sorted(people) if is_whole else self.full_ids(present)

    def full_ids(self, present: Keys) -> list[str]:
        return sorted(self._full_id[key] for key in present)

    def respects(self, claim: Claim) -> bool:
        left, right = self._people(claim.left), self._people(claim.right)
        if claim.kind == "scan":
            return (self._owner[min(claim.left)] in right) == claim.is_same
        return len(left | right) <= 1 if claim.is_same else left.isdisjoint(right)

    def _people(self, keys: Keys) -> set[str]:
        return {self.person_of[key] for key in keys if key in self.person_of}
