"""How a step of linking gets at its tables. The steps are the assets in `profiles`, `stints`, `people` and `scans`.

A step reads the stored tables that it declares, and gives Arrow tables by name. The maths is in `linkage/`.
"""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import duckdb
import numpy as np
import pyarrow as pa

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.fields import CONTACTS
from badgelink.assets.linkage.arrays.codes import MISSING, Array
from badgelink.assets.linkage.arrays.columns import Tables
from badgelink.assets.linkage.arrays.memory import give_back_memory
from badgelink.assets.linkage.blocking.blocks import MOST_MEMBERS
from badgelink.assets.linkage.comparisons.declared import FOR_SCANS
from badgelink.assets.linkage.lookup import look_up
from badgelink.assets.linkage.model.comparing import Comparer
from badgelink.assets.linkage.model.guards import EstimationError
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.model_tables import (
    read_comparisons,
    read_weights,
)
from badgelink.assets.linkage.model.models import SCANS, Model
from badgelink.assets.linkage.model.weights import Weights
from badgelink.assets.linkage.profile.outside import with_outside
from badgelink.assets.linkage.profile.records import PROFILE, Extra, Records, StaleTableError, load_records
from badgelink.assets.linkage.scans import Matcher, with_badges
from badgelink.assets.linkage.tables import read_leads

Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 4)  # beyond four they wait on each other for Python's lock

# numpy takes a column that is in one piece without a copy, but a piece can hold only 2 GB of text.
_PIECE_ROWS = 20_000_000

# The linker's name for each column that registrations and scans have in common.
CONTENT = {
    "given": "given_key",
    "middle": "middle_key",
    "surname": "surname_key",
    "suffix": "suffix_key",
    "nickname": "nickname_key",
    "phone": "phone_key",
    "company": "company_key",
    "title": "title_key",
    "function": "function_key",
    "postcode": "postcode_key",
    "city": "city_key",
    "country": "country_key",
    "show": f"""nullif("show", '{CONTACTS}')""",
}
COMPUTED = {
    "mailbox": "split_part(email_key, '@', 1)",
    "domain": "split_part(email_key, '@', 2)",
    "edition": """"show" || '/' || edition""",
    "badge": "nullif(ltrim(lower(badge_id), '0'), '')",  # Excel drops leading zeros
    "registration_id": "nullif(ltrim(lower(registration_id), '0'), '')",
}
IS_BLANK = "coalesce(first_name, last_name, full_name) is null"
# A contact's date is that of an edit, and does not say when the person worked there.
DAY = f"""if(is_contact, {MISSING},
    (coalesce(registered_at::date, make_date(edition_year, 7, 1)) - date '1970-01-01')::integer)"""


@dataclass(frozen=True)
class Parents:
    """The tables that one step may read, and the threads that it works with."""

    db: duckdb.DuckDBPyConnection
    names: Sequence[str]
    workers: Executor

    def read(self, table: str, *columns: str, field: str | None = None, where: str = "true") -> pa.Table:
        """`columns` and `where` are SQL."""
        if table not in self.names:
            raise LookupError(f"The step does not declare that it reads {table}.")
        every, where = ("* exclude (field)", f"field = '{field}'") if field else ("*", where)
        query = f"select {', '.join(columns) or every} from {table} where {where}"
        with self.db.cursor() as cursor:  # of its own, as several threads ask at once
            return cursor.sql(query).to_arrow_table(_PIECE_ROWS)

    def comparer(self) -> Comparer:
        """Compares registrations, on the fields that the audit chose."""
        layout, extras = read_comparisons(self.read("comparisons"))
        return Comparer(replace(load_records(self.read), extras=extras), layout, self.workers)

    def weights(self, comparer: Comparer, *tables: str) -> Mapping[Model, Weights]:
        return read_weights(comparer.layout, *map(self.read, tables))


@dataclass(frozen=True)
class Step(Generic[Result]):
    function: Callable[..., Result]
    reads: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def uses(self) -> list[str]:
        """What it takes besides tables: settings of the model, `extra`, `decisions` or `labels`."""
        return list(inspect.signature(self.function).parameters)[1:]

    def __call__(self, db: duckdb.DuckDBPyConnection, **inputs: Any) -> Result:
        """Runs the step. Inputs that it does not use are ignored."""
        try:
            with ThreadPoolExecutor(THREADS) as workers:
                return self.function(Parents(db, self.reads, workers), **{name: inputs[name] for name in self.uses})
        except EstimationError as error:
            raise BadgelinkError(
                f"No weights could be trusted: {error}. Check that each heading in [columns] names the right column, "
                "and remove from [extra] any field that describes a group and not a person."
            ) from error
        except StaleTableError:
            raise BadgelinkError(
                f"The tables that {self.name} reads were not built from each other. `badgelink run` rebuilds them."
            ) from None
        finally:
            give_back_memory()


def reading(*tables: str) -> Callable[[Callable[..., Result]], Step[Result]]:
    return lambda function: Step(function, tables)


COMPARING = (*PROFILE, "comparisons")
WEIGHTS = ("employer_weights", "career_weights")
MATCHING = ("registrations", *PROFILE, "clusters")  # with scan_weights, all that is needed to match outside rows


@dataclass(frozen=True)
class KnownPeople:
    """What rows from outside are matched against. It is slow to load, and serves any number of them."""

    records: Records
    people: Array  # the lead row of each registration's person
    phone: str  # as `phone_column` gives it


def load_people(parents: Parents) -> KnownPeople:
    phone, records = parents.workers.submit(phone_column, parents), load_records(parents.read)
    return KnownPeople(records, read_leads(records, parents.read, "clusters", "cluster_key"), phone.result())


def match_rows(parents: Parents, known: KnownPeople, scans: pa.Table, decisions: pa.Table) -> Tables:
    """scan_candidates and decision_conflicts, for any rows that have the columns of `scans`."""
    matcher = matcher_for(parents, known, scans)
    # A warehouse with no scans has no weights for them. These rows then give their own, as they would in a run.
    weights = parents.weights(matcher.comparer, "scan_weights").get(SCANS) or matcher.fit()
    return matcher.match(weights, decisions)


# The same two outside a run, each called with a connection to the published database.
known_people = reading(*MATCHING)(load_people)
match_outside = reading("registrations", "scan_weights")(match_rows)


@dataclass(frozen=True)
class LookUp:
    """The known people, with the model that linked them. It too is slow to load, and serves any number of lists."""

    known: KnownPeople
    stints: Array  # the lead row of each registration's stint
    layout: Layout
    weights: Mapping[Model, Weights]


@reading(*MATCHING, "comparisons", *WEIGHTS)
def prepare_look_up(parents: Parents) -> LookUp:
    known, (layout, extras) = load_people(parents), read_comparisons(parents.read("comparisons"))
    stints = read_leads(known.records, parents.read, "clusters", "stint_key")
    known = replace(known, records=replace(known.records, extras=extras))
    return LookUp(known, stints, layout, read_weights(layout, *map(parents.read, WEIGHTS)))


@reading()
def look_up_rows(parents: Parents, stored: LookUp, rows: pa.Table) -> pa.Table:
    """Whom each of these rows may be. They have the columns of `registrations`, and belong to no show or edition."""
    known = stored.known
    refuse_too_many(known.records.registrations + len(rows))
    expressions = CONTENT | COMPUTED | registration_content(known.records.extras) | {"phone": known.phone}
    expressions |= {
        "show": "null::varchar",
        "edition": "null::varchar",
        "key": "registration_key",
        "is_blank": IS_BLANK,
    }
    expressions["day"] = f"if(registered_at is null, {MISSING}, {DAY})"
    columns = ", ".join(f'{expression} as "{name}"' for name, expression in expressions.items())
    outside = parents.db.from_arrow(rows).select(columns).order("key").to_arrow_table()
    return look_up(known.records, outside, stored.layout, stored.weights, known.people, stored.stints, parents.workers)


def matcher_for(parents: Parents, known: KnownPeople, scans: pa.Table) -> Matcher:
    refuse_too_many(known.records.registrations + len(scans))
    given, expressions = parents.db.from_arrow(scans), CONTENT | COMPUTED | {"phone": known.phone}
    columns = [f'{expression} as "{name}"' for name, expression in expressions.items()]
    outside = (
        given.select(", ".join([*columns, *place_columns(CONTENT, "scan_key")])).order("place, key").to_arrow_table()
    )
    editions = ", ".join(str(duckdb.ConstantExpression(each)) for each in outside["edition"].unique().to_pylist())
    scanned = f"list_contains([{editions}]::varchar[], {COMPUTED['edition']})"
    numbers = (f"{COMPUTED[name]} as {name}" for name in ("badge", "registration_id"))
    badges = parents.read("registrations", "registration_key as key", *numbers, where=scanned)
    [rows] = known.records.rows_of(badges["key"])
    records = with_badges(with_outside(known.records, outside), rows, badges, outside)
    return Matcher(Comparer(records, Layout(FOR_SCANS), parents.workers), known.people)


def phone_column(parents: Parents) -> str:
    """SQL for the number to compare. Its country's code counts only where the same digits are registered under two,
    since a number typed without a code must agree with the same number typed with one."""
    coded = parents.read("registrations", "phone_key", "calling_code", where="calling_code is not null")
    with parents.db.cursor() as cursor:
        codes = cursor.from_arrow(coded).aggregate("phone_key, min(calling_code) != max(calling_code) as differ")
        disputed = [digits for digits, _ in codes.filter("differ").fetchall()]
    return (
        f"nullif(concat(if(list_contains({disputed}::varchar[], phone_key), '+' || calling_code, ''), phone_key), '')"
    )


def extra_fields(extra: Mapping[str, str]) -> list[Extra]:
    return [Extra(f"extra_{number}", heading, kind) for number, (heading, kind) in enumerate(sorted(extra.items()), 1)]


def registration_content(extras: Sequence[Extra]) -> dict[str, str]:
    """SQL for what a registration says beyond CONTENT."""
    values = {each.column: f"extra_keys[{each.column.removeprefix('extra_')}]" for each in extras}
    return {"day": DAY, "attendee_type": "lower(attendee_type)", **values}


def place_columns(content: Mapping[str, str], key: str) -> list[str]:
    """Two columns to sort by: namesakes side by side, in an order that the files' order and ids do not change."""
    place = f"""(hash(surname_key) >> 40 << 40) | (hash(given_key) >> 52 << 28)
                | (hash({", ".join(content.values())}, email, edition, badge_id) >> 36)"""
    return [f"{place} as place", f"{key} as key"]


def row_order(db: duckdb.DuckDBPyConnection, places: pa.Table) -> Array:
    places = places.append_column("position", pa.array(np.arange(len(places), dtype=np.int32)))
    return db.from_arrow(places).order("place, key").select("position").fetchnumpy()["position"]


def refuse_too_many(rows: int) -> None:
    if rows > MOST_MEMBERS:
        raise BadgelinkError(f"The portfolio has {rows:,} rows, and {MOST_MEMBERS:,} is the most. Split it by show.")
