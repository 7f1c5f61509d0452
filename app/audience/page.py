"""The page for the board. It names no person, and no company with so few visitors that it would."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from badgelink.app.audience.profiles import NOT_KNOWN, NOT_SHOWN, in_words
from badgelink.app.audience.tables import SMALLEST_COMPANY
from badgelink.assets.reports.discretion import SMALLEST_GROUP
from badgelink.assets.reports.pages import write_page
from badgelink.assets.reports.segments import SENIORITY_NAMES

Row = dict[str, Any]

_EDITIONS_SHOWN = 6  # of each show; the workbook has them all
_VALUES_SHOWN = 8
_COMPANIES_SHOWN = 8
_EARLIER, _OTHERS = "Earlier", "Other, or not shown"
_TOTALS = """
select "show", counted, expected, low, high from audience_estimates
where edition is null and measure = 'visitors' and ($show is null or "show" = $show)
"""


@dataclass(frozen=True)
class Grid:
    """Visitors by some value, with a count for each edition that is shown."""

    rows: dict[str, list[int]]

    @property
    def totals(self) -> list[int]:
        return [sum(column) for column in zip(*self.rows.values(), strict=True)]


@dataclass(frozen=True)
class Show:
    name: str
    editions: list[Row]  # the one in focus is the last
    cohorts: Grid | None  # None where the order of the editions is not known
    profiles: dict[str, Grid]
    companies: dict[str, list[Row]]  # the top, the growing, the shrinking and the lost
    lost_companies: int
    overlap: list[Row]


def write_audience_page(
    db: DuckDBPyConnection, tables: Mapping[str, pa.Table], path: Path, show: str | None, edition: str | None
) -> None:
    """`tables` are those of `tables.QUERIES`, with discreet profiles."""
    names = dict.fromkeys(tables["editions"]["show"].to_pylist())
    totals = {row["show"]: row for row in db.sql(_TOTALS, params={"show": show}).to_arrow_table().to_pylist()}
    [(built_at,)] = db.execute("select built_at from run_info").fetchall()
    write_page(
        "audience.html",
        path,
        title=" ".join(filter(None, [show, edition])) or "All shows",
        shows=[_show(name, tables) for name in names],
        totals={} if edition else totals,
        has_check_ins="came" in tables["editions"]["basis"].to_pylist(),
        built_at=built_at,
        smallest_group=SMALLEST_GROUP,
        smallest_company=SMALLEST_COMPANY,
    )


def _show(name: str, tables: Mapping[str, pa.Table]) -> Show:
    own = {
        table: tables[table].filter(pc.equal(tables[table]["show"], name))
        for table in ("editions", "cohorts", "profiles", "companies", "overlap")
    }
    editions = own["editions"].to_pylist()[-_EDITIONS_SHOWN:]
    shown = [row["edition"] for row in editions]
    profiles = [row for row in own["profiles"].to_pylist() if row["edition"] in shown]
    grids = {
        trait: _profile([row for row in profiles if row["trait"] == trait], trait, shown)
        for trait in ("seniority", "role", "country")
    }
    companies = own["companies"]
    return Show(
        name,
        editions,
        _cohorts(own["cohorts"].to_pylist(), shown),
        {trait: grid for trait, grid in grids.items() if grid.rows.keys() - {NOT_KNOWN, _OTHERS}},
        _companies(companies),
        len(companies.filter(pc.equal(companies["visitors"], 0))),
        own["overlap"].sort_by([("shared_visitors", "descending")]).to_pylist(),
    )


def _grid(cells: list[tuple[str, Row]], names: list[str], editions: list[str]) -> Grid:
    counts: Counter[tuple[str, str]] = Counter()
    for name, row in cells:
        counts[name, row["edition"]] += row["visitors"]
    rows = {name: [counts[name, edition] for edition in editions] for name in names}
    return Grid({name: row for name, row in rows.items() if any(row)})


def _cohorts(rows: list[Row], editions: list[str]) -> Grid | None:
    if len(editions) < 2 or not rows or any(row["first_edition"] is None for row in rows):
        return None
    cells = [(row["first_edition"] if row["first_edition"] in editions else _EARLIER, row) for row in rows]
    return _grid(cells, [_EARLIER, *editions], editions)


def _profile(rows: list[Row], trait: str, editions: list[str]) -> Grid:
    sizes: Counter[str] = Counter()
    for row in rows:
        sizes[row["value"]] += row["visitors"]
    names = [name for name, _ in sizes.most_common() if name not in (NOT_KNOWN, NOT_SHOWN)][:_VALUES_SHOWN]
    if trait == "seniority":
        names = [in_words(trait, level) for level in SENIORITY_NAMES]
    cells = [(row["value"] if row["value"] in (*names, NOT_KNOWN) else _OTHERS, row) for row in rows]
    return _grid(cells, [*names, _OTHERS, NOT_KNOWN], editions)


def _companies(companies: pa.Table) -> dict[str, list[Row]]:
    def first(chosen: pc.Expression, column: str, order: str) -> list[Row]:
        found = companies.filter(chosen).sort_by([(column, order), ("company", "ascending")])
        return list(found.slice(0, _COMPANIES_SHOWN).to_pylist())

    is_large, was_large = (pc.field(column) >= SMALLEST_COMPANY for column in ("visitors", "previous_visitors"))
    change, now = pc.field("change"), pc.field("visitors")
    return {
        "top": first(is_large, "visitors", "descending"),
        "growing": first(is_large & (change > 0), "change", "descending"),
        "shrinking": first(was_large & (change < 0) & (now > 0), "change", "ascending"),
        "lost": first(was_large & (now == 0), "change", "ascending"),
    }
