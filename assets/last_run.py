"""What a published database was built from. The data folder's settings may have changed since."""

from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

if TYPE_CHECKING:
    from badgelink.assets.settings import Settings


def data_folder(db: DuckDBPyConnection) -> Path:
    return Path(db.execute("select data_folder from run_info").fetchall()[0][0])


def run_settings(db: DuckDBPyConnection) -> "Settings":
    from badgelink.assets.settings import Settings  # slow to import, and `explain` needs none

    return Settings.model_validate_json(db.execute("select settings from run_info").fetchall()[0][0])


def extra_headings(db: DuckDBPyConnection) -> list[str]:
    """The headings under [extra], in the order of the values in a registration's `extras`."""
    return sorted(db.execute("select json_keys(settings, '$.extra') from run_info").fetchall()[0][0])
