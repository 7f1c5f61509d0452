"""Letting in a new registration of somebody erased, which has no date to show that it is new."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.editions import find_editions
from badgelink.assets.intake.reader import read_edition
from badgelink.assets.last_run import data_folder
from badgelink.assets.settings import load_settings
from badgelink.assets.store.database import open_store
from badgelink.assets.store.erased.filter import set_aside
from badgelink.assets.store.erasures import add_admissions, recall_erased
from badgelink.assets.store.keys.ledgers import Summary, summaries
from badgelink.assets.text import printable
from badgelink.assets.warehouse import Warehouse


def admit(warehouse: Warehouse, db: DuckDBPyConnection, places: Sequence[str]) -> None:
    """Each place is FILE:LINE, with the file named as in `rejected_rows`. All are admitted, or none."""
    folder = data_folder(db)
    editions = {file.name: edition for edition in find_editions(folder) for file in edition.files}
    with open_store(warehouse) as store:
        erased, ledgers = recall_erased(store), summaries(store)
    admissions = []
    for place in places:
        file, _, line = place.rpartition(":")
        if file not in editions or not line.isdecimal():
            raise BadgelinkError(
                f"'{printable(place)}' is no line of a file in {folder}. Write it as show/edition/registrations.csv:12."
            )
        edition = editions[file]
        rows = read_edition(edition, load_settings(folder))
        _, findings = set_aside(erased, rows, {edition.key: ledgers.get(edition.key, Summary()).aliases})
        row = findings.caught.get((file, int(line)))
        if row is None or row.is_scan:
            raise BadgelinkError(f"{printable(place)} is no registration of somebody erased, so nobody was admitted.")
        if row.is_erased_row:
            raise BadgelinkError(
                f"{printable(place)} is a registration that was erased, and not a new one, so nobody was admitted."
            )
        admissions.append((edition.key, row.digest))
    with open_store(warehouse) as store:
        add_admissions(store, admissions)
