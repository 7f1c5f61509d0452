"""Which of an edition's rows is which entry of its ledger.

An id alone cannot say, since tickets change hands and exports are renumbered. Rows are paired first where they are
unchanged, and then by weighing what agrees. A pair must have no rival: to give a key to the wrong person would put a
decision on a stranger. A row that may be an entry's, but is not surely, is left unpaired and recorded as a doubt.
"""

from dataclasses import dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.store.keys.ledgers import DOUBTS
from badgelink.assets.store.keys.marks import DETAILS, MARKS
from badgelink.assets.warehouse import connect

# Each of these pairs a row with an entry, if no other row or entry that is still unpaired has the same.
_UNCHANGED = ("details, badge, exhibitor", "details, badge")
_SAME_NAME_AND_EMAIL = ("name, email, time, exhibitor", "name, email")

# The rest are weighed where they share one of these, unless so many do that it says nothing.
_BLOCKS = ("name", "name, company", "name, time", "email", "phone", "id", "badge", "given, company", "surname, company")
_LARGEST_BLOCK = 50

# Points for a mark that agrees, and for one that both sides have and that differs. Namesakes who are colleagues share
# a company, a title and a place, so those three together only just make up for another address.
_POINTS = {
    "email": (4, -3),
    "phone": (3, -2),
    "time": (3, -2),
    "company": (1, -1),
    "title": (1, 0),
    "place": (1, 0),
}
_ID_POINTS = 3  # for the same id or badge, in an export that has not been renumbered
_SURE, _PROBABLE = 1, -2
_MARGIN = 2  # by which a pair must beat its rivals
# A row that takes the place of one which has only just gone is likelier to be it than one which arrives later.
_ABSENT_POINTS = -3
_MOST_IDS_MOVED = 0.02  # past this share, an export counts as renumbered

_PREPARE = f"""
create temp macro prepared(marks) as table
select *, hash({", ".join(DETAILS)}) as details, given::bigint + surname as name, exhibitor != 0 as is_scan
from query_table(marks);
create temp table old as from prepared(entries);
create temp table new as
select *, false as is_moved_twin, split_part(email_text, '@', 1) as mailbox,
    coalesce(length(given_text) > 1 and contains(mailbox, given_text), false) as spells_given,
    coalesce(length(surname_text) > 1 and contains(mailbox, surname_text), false) as spells_surname
from prepared(arrived);
create temp table paired (position bigint, key bigint);
create temp view old_left as from old anti join paired using (key);
create temp view new_left as from new anti join paired using (position);
"""

_IS_RENUMBERED = f"""
with before as (select name, exhibitor, min(id) as id from old where is_present group by all having count(*) = 1),
after as (select name, exhibitor, min(id) as id from new group by all having count(*) = 1),
ids as (select distinct exhibitor, id, true as was_used from old where is_present)
select count(*) filter (before.id != after.id and was_used) > {_MOST_IDS_MOVED} * count(*)
from before join after using (name, exhibitor) left join ids on ids.exhibitor = after.exhibitor and ids.id = after.id
"""

# Rows that differ in nothing but the id are told apart by it, unless there is a sign that ids have moved.
_UNPAIR_TWINS = """
with twins as (select details, badge, exhibitor from old where is_present group by all having count(*) > 1),
gone as (from twins semi join (from old_left where is_present) using (details, badge, exhibitor)),
moved as (from gone semi join new_left using (details, badge, exhibitor) union from twins where is_renumbered())
update new set is_moved_twin = true
where (details, badge, exhibitor) in (select (details, badge, exhibitor) from moved);
delete from paired where position in (select position from new where is_moved_twin);
"""


def _same(mark: str) -> str:
    return f"(o.{mark} = n.{mark} and o.{mark} != 0)"


# A time at midnight is only a date, which many rows share.
_EVIDENCE = " + ".join(
    f"case when o.{mark} = 0 or n.{mark} = 0 then 0 when o.{mark} != n.{mark} then {differs} "
    f"{'when o.time % 1440 = 0 then 1 ' if mark == 'time' else ''}else {agrees} end"
    for mark, (agrees, differs) in _POINTS.items()
)
_OTHER_EMAIL = "(o.email != n.email and o.email != 0 and n.email != 0)"
_SAME_BUT_GIVEN = f"{_same('surname')} and {_same('initial')}"

# What a change of name costs. Two first names may be two relatives, and two surnames may be two colleagues, to whom
# a ticket has passed with its id, time and inbox. Those are never sure unless the address spells the name.
_NAMES = f"""case
    when {_same("name")} then (0, true)
    when o.name = 0 and n.name = 0 and ({_same("email")} or {_same("badge")} or {_same("phone")}) then (-3, true)
    when {_OTHER_EMAIL} then null
    when {_SAME_BUT_GIVEN} and (o.given = o.initial or n.given = n.initial) then (-3, true)
    when {_SAME_BUT_GIVEN} and {_same("email")} then (-3, n.spells_given)
    when {_SAME_BUT_GIVEN} then (-6, false)
    when {_same("given")} and ({_same("head")} or {_same("tail")}) then (-3, true)
    when {_same("given")} and {_same("email")} then (-3, n.spells_given or n.spells_surname)
end::struct(points integer, can_be_sure boolean)"""

_WEIGH = f"""
create temp table weighed as
with compared as (
    select position, o.key, {_NAMES} as names, is_moved_twin,
        {_same("email")} and (n.spells_given or n.spells_surname) as is_own_email,
        {_same("surname")} and {_same("initial")} and {_same("company")} as is_alike,
        {_EVIDENCE} + if(o.is_present, 0, {_ABSENT_POINTS})
        + if(not is_renumbered() and ({_same("id")} or {_same("badge")}), {_ID_POINTS}, 0) as evidence,
        {_same("exhibitor")} as is_same_stand
    from candidates c join old o on o.key = c.key join new n using (position)
)
select position, key, coalesce(names.points + evidence, -99) as points,
    points >= {_SURE} and names.can_be_sure and not is_moved_twin as is_sure, points >= {_PROBABLE} as is_probable,
    points + if(is_same_stand, {_MARGIN}, 0) as rank  -- one visitor is scanned at many stands
from compared where names is not null or is_own_email or is_alike
"""

_RIVALS = f"order by rank range between {_MARGIN - 1} preceding and unbounded following"
_PAIR_WEIGHED = f"""
insert into paired
select position, key from weighed
qualify is_sure and count(*) over (partition by position {_RIVALS}) = 1
    and count(*) over (partition by key {_RIVALS}) = 1
"""

_DOUBTS = """
select w.key as former_key, position, is_probable
from weighed w anti join paired using (position) anti join paired using (key)
"""
_NO_DOUBTS = pa.schema([DOUBTS[0], ("position", pa.int64()), DOUBTS[2]]).empty_table()


@dataclass(frozen=True)
class Matches:
    paired: pa.Table  # position, key
    doubts: pa.Table  # former_key, position, is_probable


def match(entries: pa.Table, arrived: pa.Table) -> Matches:
    """Set a ledger's entries against the marks of the rows that have arrived, which are numbered by `position`."""
    if (paired := _as_last_time(entries.filter(entries["is_present"]), arrived)) is not None:
        return Matches(paired, _NO_DOUBTS)
    with connect() as db:
        db.register("entries", entries)
        db.register("arrived", arrived)
        return _match(db)


def _as_last_time(present: pa.Table, arrived: pa.Table) -> pa.Table | None:
    """The pairs, if these are the rows that were last loaded, in the same order. That is usual, and quick to see."""
    if all(present[mark].equals(arrived[mark]) for mark in MARKS):
        return pa.table({"position": arrived["position"], "key": present["key"]})
    return None


def _match(db: DuckDBPyConnection) -> Matches:
    db.execute(_PREPARE)
    doubts = _NO_DOUBTS
    _pair_unique(db, "details, badge, exhibitor, id", "is_present")
    if _any(db, "old_left"):
        [(is_renumbered,)] = db.execute(_IS_RENUMBERED).fetchall()
        db.execute(f"create temp macro is_renumbered() as {bool(is_renumbered)}")
        db.execute(_UNPAIR_TWINS)
        by_id = () if is_renumbered else ("details, badge, exhibitor, id", "details, badge, id")
        tiers = [(each, among) for among in ("is_present", "not is_present") for each in (*by_id, *_UNCHANGED)]
        for columns, among in [*tiers, *((each, "name != 0 and email != 0") for each in _SAME_NAME_AND_EMAIL)]:
            if not (_any(db, "old_left") and _any(db, "new_left")):
                break
            _pair_unique(db, columns, among)
        else:
            db.execute(f"create temp table candidates as {' union '.join(map(_candidates, _BLOCKS))}")
            db.execute(_WEIGH)
            db.execute(_PAIR_WEIGHED)
            doubts = db.sql(_DOUBTS).to_arrow_table()
    return Matches(db.sql("from paired").to_arrow_table(), doubts)


def _any(db: DuckDBPyConnection, rows: str) -> bool:
    return bool(db.execute(f"from {rows} limit 1").fetchall())


def _pair_unique(db: DuckDBPyConnection, columns: str, among: str) -> None:
    def alone(rows: str, name: str) -> str:
        return f"(select is_scan, {columns}, min({name}) as {name} from {rows} group by all having count(*) = 1)"

    db.execute(f"""
        insert into paired select position, key
        from {alone(f"old_left where {among}", "key")}
        join {alone("new_left where not is_moved_twin", "position")} using (is_scan, {columns})""")


def _candidates(columns: str) -> str:
    def block(rows: str, name: str) -> str:
        return f"""(
            select {name}, is_scan, {columns} from {rows} where {columns.partition(",")[0]} != 0
            qualify count(*) over (partition by is_scan, {columns}) <= {_LARGEST_BLOCK})"""

    return f"""
        select position, key from {block("old_left", "key")} join {block("new_left", "position")}
        using (is_scan, {columns})"""
