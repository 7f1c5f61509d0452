"""The part of report.html that tells what the labels say. Labels come after the run, so it is rewritten by itself."""

import re
from contextlib import suppress

import filelock
from duckdb import DuckDBPyConnection
from markupsafe import Markup

from badgelink.assets.files import replacing
from badgelink.assets.publishing import locked
from badgelink.assets.reports.pages import render
from badgelink.assets.reports.precision import Verdict
from badgelink.assets.reports.summary import verdict_in_full
from badgelink.assets.warehouse import Warehouse

_SECTION = re.compile(r'<section id="verdict".*?</section>', re.DOTALL)


def audit_section(found: Verdict, *, has_stopped_run: bool = False) -> Markup:
    return Markup(render("latest_audit.html", verdict=found, has_stopped_run=has_stopped_run))


def show_latest_audit(warehouse: Warehouse, db: DuckDBPyConnection) -> None:
    """Bring the report up to date with the labels. `db` is the published database."""
    _rewrite(warehouse, audit_section(verdict_in_full(db, warehouse)))


def show_stopped_run(warehouse: Warehouse, found: Verdict) -> None:
    """Say on the last good run's report that the labels have stopped a later one."""
    _rewrite(warehouse, audit_section(found, has_stopped_run=True))


def _rewrite(warehouse: Warehouse, section: Markup) -> None:
    # A run that holds the lock will write the section itself.
    with suppress(filelock.Timeout, FileNotFoundError), locked(warehouse, timeout=0):
        before = warehouse.report.read_text(encoding="utf-8")
        if (after := _SECTION.sub(lambda _: str(section), before, count=1)) != before:
            with replacing(warehouse.report) as draft:
                draft.write_text(after, encoding="utf-8")
