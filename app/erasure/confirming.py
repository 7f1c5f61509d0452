"""Confirming the retention period in the settings, which no run applies until then."""

from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.last_run import data_folder
from badgelink.assets.settings import SETTINGS_FILE, load_settings
from badgelink.assets.store.retention.due import Due, find_due
from badgelink.assets.store.retention.period import period_of
from badgelink.assets.text import listed, printable
from badgelink.assets.warehouse import Warehouse


def due_under_settings(warehouse: Warehouse, db: DuckDBPyConnection) -> Due:
    """What the period that is now in the data folder's settings would remove from the published `db`."""
    folder = data_folder(db)
    if (retention := load_settings(folder).retention) is None:
        raise BadgelinkError(
            f"{folder / SETTINGS_FILE} sets no retention period. Write one under [retention], such as months = 36."
        )
    return find_due(db, period_of(warehouse, retention.months))


def preview_removal(due: Due) -> str:
    closed = f"\nThese editions keep their totals, and take no new rows: {printable(listed(due.editions))}."
    return f"{due}{closed if due.editions else ''}\nEach month, runs will then remove whoever has fallen due."
