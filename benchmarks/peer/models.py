"""Splink's models: a prior from strict rules, u by sampling, m by two EM passes."""

import logging
from itertools import combinations
from typing import Any

import splink.comparison_level_library as levels
import splink.comparison_library as stock
from duckdb import DuckDBPyConnection
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

Keys = list[tuple[str, ...]]
NAME = ("first_name", "last_name")
SWAPPED_NAMES = "l.first_name = r.last_name and l.last_name = r.first_name"


def comparison(column: str, kind: str) -> Any:
    match kind:
        case "first_name" | "last_name":
            return stock.NameComparison(column)
        case "email":  # the stock comparison rewards a shared mailbox name, which only repeats the person's name
            steps = [levels.ExactMatchLevel(column, True), levels.JaroWinklerLevel(column, 0.97)]
            return stock.CustomComparison([levels.NullLevel(column), *steps, levels.ElseLevel()], column)
        case "company" | "text" | "city":
            chosen = stock.JaroWinklerAtThresholds(column, [0.95, 0.85])
        case "date" | "postcode":
            chosen = stock.DamerauLevenshteinAtThresholds(column, [1, 2])
        case _:
            chosen = stock.ExactMatch(column)
    return chosen.configure(term_frequency_adjustments=True)


def trained(tables: Any, settings: Any, strict: Keys, recall: float, passes: Keys, pairs: float = 1e6) -> Any:
    linker = Linker(tables, settings, log_level=logging.ERROR)
    linker.training.estimate_probability_two_random_records_match([block_on(*keys) for keys in strict], recall=recall)
    linker.training.estimate_u_using_random_sampling(max_pairs=pairs, seed=1)
    for keys in passes:
        linker.training.estimate_parameters_using_expectation_maximisation(
            block_on(*keys), estimate_without_term_frequencies=True
        )
    return linker


def people_linker(db: DuckDBPyConnection, kinds: dict[str, str]) -> Any:
    """One set-up for registrations, which have email addresses, and one for any other records."""
    if "email" in kinds:
        # Places repeat the employer and join colleagues, so they only help to find candidates.
        compared = {column: kind for column, kind in kinds.items() if kind not in ("city", "postcode")}
        blocks = [("email",), ("phone",), NAME, *((name, key) for name in NAME for key in ("company", "postcode"))]
        rules = [*(block_on(*keys) for keys in blocks), SWAPPED_NAMES]
        strict: Keys = [("email", "last_name"), (*NAME, "company")]
        recall, passes, pairs = 0.8, [NAME, ("email",)], 1e6
    else:
        compared = kinds
        keys = [column for column, kind in kinds.items() if kind != "category"]
        sharp = [column for column in keys if kinds[column] in ("date", "identifier", "postcode")]
        dates = [column for column in sharp if kinds[column] != "postcode"]
        rules = [block_on(*pair) for pair in combinations(keys, 2)] + [block_on(column) for column in sharp]
        strict = [*combinations(keys, min(3, len(keys))), *((name, date) for name in NAME for date in dates)]
        recall, passes, pairs = 0.7, [NAME, (dates[0],) if dates else (keys[-1], "last_name")], 2e6
    settings = SettingsCreator(
        link_type="dedupe_only",
        comparisons=[comparison(column, kind) for column, kind in compared.items()],
        blocking_rules_to_generate_predictions=rules,
        retain_matching_columns=False,
    )
    return trained(DuckDBAPI(db).register("people"), settings, strict, recall, passes, pairs)


def scan_linker(db: DuckDBPyConnection) -> Any:
    """Scans, as the left table, against the registrations of their own edition."""
    columns = (
        "unique_id, edition, badge_id, first_name, last_name, first_name || ' ' || last_name as name, email, company"
    )
    db.execute(f"create table a_scans as select {columns} from scanned")
    db.execute(f"create table b_people as select {columns} from people semi join scanned using (edition)")
    blocks = [("badge_id",), ("email",), ("last_name",), ("first_name", "company")]
    settings = SettingsCreator(
        link_type="link_only",
        comparisons=[
            stock.ForenameSurnameComparison(*NAME, forename_surname_concat_col_name="name"),
            comparison("email", "email"),
            comparison("company", "company"),
            stock.ExactMatch("badge_id"),
        ],
        blocking_rules_to_generate_predictions=[block_on("edition", *keys) for keys in blocks],
    )
    api = DuckDBAPI(db)
    tables = [api.register(name, dataset_display_name=name) for name in ("a_scans", "b_people")]
    passes: Keys = [("edition", "badge_id"), ("edition", *NAME)]
    return trained(tables, settings, [("edition", *NAME, "company")], 0.7, passes)
