"""A scan file that is in no run, matched at once with the stored model. The warehouse is only read.

The file takes a run's path: intake, the filter for erased people, dbt's SQL and the linker. The results become
temporary tables under the names of the stored ones, which they hide, so the answer is then made as any other is.
"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.editions import SUFFIXES, Edition, SourceFile
from badgelink.assets.intake.reader import EditionRows, read_edition
from badgelink.assets.last_run import run_settings
from badgelink.assets.linking import known_people, match_outside
from badgelink.assets.normalising import model_sql, normalise
from badgelink.assets.reports.exhibitors import find_edition
from badgelink.assets.store.decisions import current_decisions
from badgelink.assets.store.erased.filter import without_erased
from badgelink.assets.store.loading import with_first_keys
from badgelink.assets.text import listed, printable
from badgelink.assets.warehouse import Warehouse

# A reviewer's decision on a filed scan holds for a scan that reads the same, and for no other that has its id.
_READS = (
    *("show", "edition", "exhibitor", "badge_id", "registration_id"),
    *("first_name", "last_name", "email", "phone", "company"),
)
_DECISIONS = f"""
select distinct sent.scan_key as left_key, right_key, is_same
from file_decisions
join scans as filed on filed.scan_key = left_key
join file_scans as sent on {" and ".join(f"sent.{name} is not distinct from filed.{name}" for name in _READS)}
"""


def match_file(db: DuckDBPyConnection, warehouse: Warehouse, show: str, edition: str, path: Path) -> str:
    """Make `db`, a connection to the published database, show this file's scans as the edition's only ones.

    It then has its own `scans`, `source_files`, `scan_candidates` and `scan_matches`.
    Gives a few lines on how the file was read.
    """
    warehouse.require_model(db, [*known_people.reads, *match_outside.reads])
    rows = with_first_keys(without_erased(warehouse, _read(db, *find_edition(db, show, edition), path)))
    with ThreadPoolExecutor(1) as helper:
        normalising = helper.submit(normalise, rows.raw_scans)
        known, scans = known_people(db), normalising.result()
    db.register("file_scans", scans)
    db.register("file_decisions", current_decisions(warehouse))
    matched = match_outside(db, known=known, scans=scans, decisions=db.sql(_DECISIONS).to_arrow_table())
    db.register("scans", scans)
    db.register("source_files", rows.source_files)
    db.register("scan_candidates", matched["scan_candidates"])
    db.register("scan_matches", db.sql(model_sql("scan_matches")).to_arrow_table())
    [account] = rows.source_files.to_pylist()
    return "\n  ".join(printable(line) for line in (str(path), account["columns_read"], account["note"]) if line)


def _read(db: DuckDBPyConnection, show: str, edition: str, path: Path) -> EditionRows:
    """As if the file lay in the edition's folder of scans, under the settings of the last run."""
    if not path.is_file():
        raise BadgelinkError(f"{path} is not a file. Name the exhibitor's scan export.")
    if path.suffix.lower() not in SUFFIXES:
        raise BadgelinkError(f"{path} cannot be read. Save it as {listed(SUFFIXES, 'or')}.")
    file = SourceFile(path, f"{show}/{edition}/scans/{path.name}", "scans")
    return read_edition(Edition(show, edition, (file,)), run_settings(db))
