"""The steps of linking, in order. Each reads stored tables and gives new ones, and nothing else passes between them.

A step is called with a DuckDB connection and then the inputs in its signature, and gives Arrow tables by name:

    employer_candidates(db, decisions=...)["employer_candidates"]

It writes nothing itself, and can read only the tables in its `reads`. The maths is in `linkage/`.
"""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.linkage import careers as across_employers
from badgelink.assets.linkage import stints as within_employers
from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.arrays.columns import Tables
from badgelink.assets.linkage.arrays.memory import give_back_memory
from badgelink.assets.linkage.blocking.blocks import MOST_MEMBERS
from badgelink.assets.linkage.comparisons.declared import BUILT_IN, FOR_SCANS, for_extras
from badgelink.assets.linkage.model.bits import least_score
from badgelink.assets.linkage.model.comparing import Comparer
from badgelink.assets.linkage.model.dependence import audit, too_many_fields
from badgelink.assets.linkage.model.fitting import Fitter
from badgelink.assets.linkage.model.guards import EstimationError
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.model_tables import (
    comparison_table,
    dependence_table,
    read_comparisons,
    read_weights,
    weight_table,
)
from badgelink.assets.linkage.model.models import COLLEAGUES, SCANS, Model
from badgelink.assets.linkage.model.weights import Weights
from badgelink.assets.linkage.profile.learning import Portfolio, learn_profile
from badgelink.assets.linkage.profile.outside import with_outside
from badgelink.assets.linkage.profile.records import PROFILE, Extra, StaleTableError, load_records
from badgelink.assets.linkage.scans import Matcher, with_badges
from badgelink.assets.linkage.tables import read_leads
from badgelink.assets.settings import Settings

THREADS = min(os.cpu_count() or 1, 4)  # beyond four they wait on each other for Python's lock

# The linker's name for each column that registrations and scans have in common.
_CONTENT = {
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
    "show": '"show"',
}
_COMPUTED = {
    "mailbox": "split_part(email_key, '@', 1)",
    "domain": "split_part(email_key, '@', 2)",
    "edition": """"show" || '/' || edition""",
    "badge": "nullif(ltrim(lower(badge_id), '0'), '')",  # Excel drops leading zeros
    "registration_id": "nullif(ltrim(lower(registration_id), '0'), '')",
}
_DAY = "(coalesce(registered_at::date, make_date(edition_year, 7, 1)) - date '1970-01-01')::integer"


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
            return cursor.sql(query).to_arrow_table(MOST_MEMBERS)  # in one piece, which numpy takes without a copy

    def comparer(self) -> Comparer:
        """Compares registrations, on the fields that the audit chose."""
        layout, extras = read_comparisons(self.read("comparisons"))
        return Comparer(replace(load_records(self.read), extras=extras), layout, self.workers)

    def weights(self, comparer: Comparer, *tables: str) -> Mapping[Model, Weights]:
        return read_weights(comparer.layout, *map(self.read, tables))


@dataclass(frozen=True)
class Step:
    function: Callable[..., Tables]
    reads: tuple[str, ...]
    writes: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def uses(self) -> list[str]:
        """What it takes besides tables: some of the names that `step_inputs` gives."""
        return list(inspect.signature(self.function).parameters)[1:]

    def __call__(self, db: duckdb.DuckDBPyConnection, **inputs: Any) -> Tables:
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


def step(reads: Sequence[str], writes: Sequence[str]) -> Callable[[Callable[..., Tables]], Step]:
    return lambda function: Step(function, tuple(reads), tuple(writes))


def step_inputs(settings: Settings, decisions: pa.Table, labels: pa.Table) -> dict[str, Any]:
    """Everything that any step takes besides tables, by the name that the steps give it."""
    return {"extra": settings.extra, **settings.model.model_dump(), "decisions": decisions, "labels": labels}


_COMPARING = (*PROFILE, "comparisons")
_WEIGHTS = ("employer_weights", "career_weights")
MATCHING = ("registrations", *PROFILE, "clusters")  # with scan_weights, all that is needed to match outside rows


@step(reads=["registrations", "surname_frequencies", "employer_frequencies"], writes=PROFILE)
def profiles(parents: Parents, extra: Mapping[str, str]) -> Tables:
    """Codes the registrations, and learns their employers, shared contacts and name variants. Uses [extra]."""
    extras = {each.column: f"extra_keys[{number}]" for number, each in enumerate(_extras(extra), 1)}
    content = _CONTENT | {"day": _DAY, "attendee_type": "lower(attendee_type)"} | extras
    columns = content | _COMPUTED | {"phone": _phone(parents), "key": "registration_key"}
    columns["is_blank"] = "coalesce(first_name, last_name, full_name) is null"
    order = _order(parents.db, parents.read("registrations", *_place(content, "registration_key")))
    _refuse_too_many(len(order))
    counted = {
        "surname": parents.read("surname_frequencies", "surname_key", "people"),
        "company": parents.read("employer_frequencies", "company_key", "people"),
    }
    portfolio = Portfolio(lambda name: parents.read("registrations", columns[name])[0], order, list(extras), counted)
    return learn_profile(portfolio, parents.workers)


@step(reads=PROFILE, writes=["dependence_audit", "comparisons"])
def dependence_audit(parents: Parents, extra: Mapping[str, str]) -> Tables:
    """Measures which fields agree together, and chooses the comparisons so that a fact counts once. Uses [extra]."""
    extras = _extras(extra)
    every = Layout((*BUILT_IN, *for_extras(extras)))
    chosen, findings = audit(Comparer(replace(load_records(parents.read), extras=extras), every, parents.workers))
    comparisons = comparison_table(chosen, extras, too_many_fields(findings))
    return {"dependence_audit": dependence_table(findings), "comparisons": comparisons}


@step(reads=_COMPARING, writes=["employer_candidates", "employer_rules", "repeats"])
def employer_candidates(parents: Parents, decisions: pa.Table) -> Tables:
    """Finds the pairs worth comparing within each employer, after collapsing repeats. Uses the decisions."""
    return within_employers.find_candidates(parents.comparer(), decisions)


@step(reads=[*_COMPARING, "repeats", "employer_candidates"], writes=["employer_weights"])
def employer_weights(parents: Parents, m_from: str, labels: pa.Table) -> Tables:
    """Estimates what each level is worth between colleagues. Uses model.m_from and the labels."""
    comparer = parents.comparer()
    fit = within_employers.fit_weights(Fitter(comparer, labels, m_from), parents.read)[COLLEAGUES]
    notices = parents.read("comparisons", "note")["note"].drop_null().unique().to_pylist()
    return {"employer_weights": weight_table(comparer.layout, {COLLEAGUES: replace(fit, notes=(*fit.notes, *notices))})}


@step(reads=[*_COMPARING, "repeats", "employer_candidates", "employer_weights"], writes=["employer_scores"])
def employer_scores(parents: Parents) -> Tables:
    """Scores the repeats and the candidates within employers. Uses no settings."""
    comparer = parents.comparer()
    return within_employers.score_candidates(comparer, parents.weights(comparer, "employer_weights"), parents.read)


@step(
    reads=[*_COMPARING, "repeats", "employer_weights", "employer_scores"],
    writes=["stints", "employer_rescores", "employer_outcomes"],
)
def stints(parents: Parents, merge_at: float, decisions: pa.Table) -> Tables:
    """Merges in rounds from the stored scores, into one person at one employer. Uses model.merge_at and decisions."""
    comparer = parents.comparer()
    weights = parents.weights(comparer, "employer_weights")
    return within_employers.merge(comparer, weights, parents.read, decisions, least_score(merge_at))


@step(reads=[*_COMPARING, "stints", "employer_outcomes"], writes=["career_candidates", "career_rules"])
def career_candidates(parents: Parents) -> Tables:
    """Finds the pairs of stints worth comparing, and adds those that were left open. Uses no settings."""
    return across_employers.find_candidates(parents.comparer(), parents.read)


@step(reads=[*_COMPARING, "stints", "career_candidates", "employer_weights"], writes=["career_weights"])
def career_weights(parents: Parents, m_from: str, labels: pa.Table) -> Tables:
    """Estimates what each level is worth across employers, or with none known. Uses model.m_from and the labels."""
    comparer = parents.comparer()
    fits = across_employers.fit_weights(Fitter(comparer, labels, m_from), parents.read)
    return {"career_weights": weight_table(comparer.layout, fits)}


@step(reads=[*_COMPARING, "stints", "employer_outcomes", "career_candidates", *_WEIGHTS], writes=["career_scores"])
def career_scores(parents: Parents) -> Tables:
    """Scores the candidate pairs of stints. Uses no settings."""
    comparer = parents.comparer()
    return across_employers.score_candidates(comparer, parents.weights(comparer, *_WEIGHTS), parents.read)


@step(
    reads=[
        *(*_COMPARING, *_WEIGHTS, "stints", "employer_outcomes", "career_scores"),
        *("employer_candidates", "employer_rules", "career_candidates", "career_rules"),
    ],
    writes=["merges", "clusters", "pair_outcomes", "career_rescores", "later_candidates", "blocking_rules"],
)
def merges(parents: Parents, merge_at: float, review_at: float, decisions: pa.Table) -> Tables:
    """Merges stints into people from the stored scores. Uses model.merge_at, model.review_at and the decisions."""
    comparer = parents.comparer()
    weights = parents.weights(comparer, *_WEIGHTS)
    return across_employers.merge(comparer, weights, parents.read, decisions, least_score(merge_at), review_at)


@step(reads=[*MATCHING, "scans"], writes=["scan_weights"])
def scan_weights(parents: Parents) -> Tables:
    """Estimates what each level is worth between a scan and a person. Empty without scans. Uses no settings."""
    matcher = _matcher(parents, scans := parents.read("scans"))
    weights = weight_table(matcher.comparer.layout, {SCANS: matcher.fit()})
    return {"scan_weights": weights if len(scans) else weights.slice(0, 0)}


@step(reads=[*MATCHING, "scans", "scan_weights"], writes=["scan_candidates", "decision_conflicts"])
def scan_candidates(parents: Parents, decisions: pa.Table) -> Tables:
    """Ranks the people whom each scan may belong to, and lists the decisions that cannot hold. Uses the decisions."""
    return _matched(parents, parents.read("scans"), decisions)


STEPS = (
    *(profiles, dependence_audit),
    *(employer_candidates, employer_weights, employer_scores, stints),
    *(career_candidates, career_weights, career_scores, merges),
    *(scan_weights, scan_candidates),
)


@step(reads=[*MATCHING, "scan_weights"], writes=scan_candidates.writes)
def match_outside(parents: Parents, scans: pa.Table, decisions: pa.Table) -> Tables:
    """As `scan_candidates`, for rows with the columns of `scans` that are not in the warehouse. No part of a run."""
    return _matched(parents, scans, decisions)


def _matched(parents: Parents, scans: pa.Table, decisions: pa.Table) -> Tables:
    matcher = _matcher(parents, scans)
    # A warehouse with no scans has no weights for them. These rows then give their own, as they would in a run.
    weights = parents.weights(matcher.comparer, "scan_weights").get(SCANS) or matcher.fit()
    return matcher.match(weights, decisions)


def _matcher(parents: Parents, scans: pa.Table) -> Matcher:
    records, given = load_records(parents.read), parents.db.from_arrow(scans)
    _refuse_too_many(records.registrations + len(scans))
    people = read_leads(records, parents.read, "clusters", "cluster_key")
    expressions = _CONTENT | _COMPUTED | {"phone": _phone(parents)}
    columns = [f'{expression} as "{name}"' for name, expression in expressions.items()]
    outside = given.select(", ".join([*columns, *_place(_CONTENT, "scan_key")])).order("place, key").to_arrow_table()
    editions = ", ".join(str(duckdb.ConstantExpression(each)) for each in outside["edition"].unique().to_pylist())
    scanned = f"list_contains([{editions}]::varchar[], {_COMPUTED['edition']})"
    numbers = (f"{_COMPUTED[name]} as {name}" for name in ("badge", "registration_id"))
    badges = parents.read("registrations", "registration_key as key", *numbers, where=scanned)
    records = with_badges(with_outside(records, outside), badges, outside)
    return Matcher(Comparer(records, Layout(FOR_SCANS), parents.workers), people)


def _phone(parents: Parents) -> str:
    """SQL for the number to compare. Its country's code counts only where the same digits are registered under two,
    since a number typed without a code must agree with the same number typed with one."""
    coded = parents.read("registrations", "phone_key", "calling_code", where="calling_code is not null")
    codes = parents.db.from_arrow(coded).aggregate("phone_key, min(calling_code) != max(calling_code) as differ")
    disputed = [digits for digits, _ in codes.filter("differ").fetchall()]
    # A constant and not a join, which would change the order of the rows.
    return (
        f"nullif(concat(if(list_contains({disputed}::varchar[], phone_key), '+' || calling_code, ''), phone_key), '')"
    )


def _extras(extra: Mapping[str, str]) -> list[Extra]:
    return [Extra(f"extra_{number}", heading, kind) for number, (heading, kind) in enumerate(sorted(extra.items()), 1)]


def _place(content: Mapping[str, str], key: str) -> list[str]:
    """Two columns to sort by: namesakes side by side, in an order that the files' order and ids do not change."""
    place = f"""(hash(surname_key) >> 40 << 40) | (hash(given_key) >> 52 << 28)
                | (hash({", ".join(content.values())}, email, edition, badge_id) >> 36)"""
    return [f"{place} as place", f"{key} as key"]


def _order(db: duckdb.DuckDBPyConnection, places: pa.Table) -> Array:
    places = places.append_column("position", pa.array(np.arange(len(places), dtype=np.int32)))
    return db.from_arrow(places).order("place, key").select("position").fetchnumpy()["position"]


def _refuse_too_many(rows: int) -> None:
    if rows > MOST_MEMBERS:
        raise BadgelinkError(f"The portfolio has {rows:,} rows, and {MOST_MEMBERS:,} is the most. Split it by show.")
