"""A data folder and a store, for tests that change the one and load it into the other."""

import re
import shutil

from badgelink.assets.intake.editions import find_editions
from badgelink.assets.settings import Settings
from badgelink.assets.store.loading import load_edition, remember
from badgelink.assets.warehouse import Warehouse
from tests.linkage.harness import write

GIVEN = re.findall(
    "[A-Z][a-z]+", "Ansa Brice Corin Dagny Elmo Fenna Goran Hedda Ilan Jovi Kaja Lenn Mirte Nuno Orla Piet"
)
SURNAMES = re.findall(
    "[A-Z][a-z]+", "Quillon Ravndal Stroud Tennick Ulvan Vantong Wexford Yarrow Zeller Abbink Brisco Cado"
)


def visitor(number, **changes):
    """An invented visitor's row. No two numbers below 192 have one name."""
    given, surname = GIVEN[number % 16], SURNAMES[(number // 16 + number % 16) % 12]
    row = {
        "Registration ID": f"R{number}",
        "First Name": given,
        "Last Name": surname,
        "Email": f"{given}.{surname}@firm{number % 7}.example".lower(),
        "Company": f"Firm {'ABCDEFG'[number % 7]}worth",
        "Job Title": "Buyer",
    }
    return changed(row, **changes)


def changed(row, **changes):
    """The row with other values, under short names. None removes a column."""
    headings = {"id": "Registration ID", "first": "First Name", "last": "Last Name", "title": "Job Title"}
    row = row | {headings.get(name, name.replace("_", " ").title()): value for name, value in changes.items()}
    return {heading: value for heading, value in row.items() if value is not None}


class Folder:
    def __init__(self, root):
        self.data, self.warehouse = root / "data", Warehouse(root / "warehouse")

    def save(self, name, rows, file="registrations.csv"):
        write(self.data / name / file, rows)

    def move(self, name, to):
        (self.data / to).parent.mkdir(exist_ok=True)
        (self.data / name).rename(self.data / to)

    def remove(self, name):
        shutil.rmtree(self.data / name)

    def read(self, name):
        editions = {edition.key: edition for edition in find_editions(self.data)}
        return load_edition(self.warehouse, editions[name], Settings(), editions)

    def load(self, name):
        return remember(self.warehouse, self.read(name))

    def keys(self, name, rows=None):
        """Load an edition, with these rows if any are given. The keys are in the order of the rows."""
        if rows:
            self.save(name, rows)
        return keys_of(self.load(name))


def keys_of(loaded):
    return loaded.rows.raw_registrations["registration_key"].to_pylist() + loaded.rows.raw_scans["scan_key"].to_pylist()
