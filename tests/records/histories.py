"""A data folder and a store, for tests that change the one and load it into the other."""

import re
import shutil

import pyarrow as pa

from badgelink.app.cli import main
from badgelink.assets.companies import find_companies
from badgelink.assets.editions import editions_in
from badgelink.assets.exports import words_in
from badgelink.assets.intake.editions import find_editions
from badgelink.assets.normalising import load_seeds, model_sql
from badgelink.assets.safeguards import safeguard
from badgelink.assets.settings import Settings
from badgelink.assets.store.decisions import current_decisions
from badgelink.assets.store.identity.person_ids import assign_person_ids, confirm_person_ids
from badgelink.assets.store.labels import current_labels
from badgelink.assets.store.loading import load_edition, remember
from badgelink.assets.store.refusals import remembered_refusals
from badgelink.assets.store.stamps import stamp
from badgelink.assets.warehouse import Warehouse, connect
from tests.linkage.harness import MODELS, STEPS, step_inputs, write

MARTS = (
    "scored_pairs",
    "scan_matches",
    "review_queue",
    "job_titles",
    "refusals",
    "standing_consents",
    "marketing_consents",
    "people",
    "employments",
)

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

    def command(self, *words):
        assert main([*map(str, words), "--warehouse", str(self.warehouse.folder)]) == 0

    def run(self):
        """What `badgelink run` does, with the same loading, store, linker and SQL, but without Dagster and dbt."""
        safeguard(self.warehouse)
        editions = [self.load(edition.key).rows for edition in find_editions(self.data)]
        draft = self.warehouse.folder / "draft.duckdb"
        with connect(draft) as db:
            for name in vars(editions[0]):
                db.from_arrow(pa.concat_tables(getattr(rows, name) for rows in editions)).create(name)
            load_seeds(db)
            _build(db, MODELS)
            inputs = step_inputs(Settings(), current_decisions(self.warehouse), current_labels(self.warehouse))
            for step in STEPS.values():
                _write(db, step(db, **inputs))
            _write(db, assign_person_ids(self.warehouse, db, db.table("clusters").to_arrow_table()))
            _write(db, {"remembered_refusals": remembered_refusals(self.warehouse, db)})
            for seed in ("words", "countries"):  # as tables, since it reads them through a cursor
                db.execute(f"create table draft.main.{seed} as from {seed}")
            _write(db, find_companies(self.warehouse, db))
            info = {
                "data_folder": str(self.data),
                "merge_at": 0.9,
                "review_at": 0.2,
                "settings": Settings().model_dump_json(),
            }
            _write(db, {"run_info": pa.Table.from_pylist([info]), "own_words": words_in(Settings())})
            _write(db, {"editions": editions_in(db, {}, {})})
            _build(db, MARTS)
            db.execute("drop table raw_registrations; drop table raw_scans")
            confirm_person_ids(self.warehouse, db)
            stamp(self.warehouse, db)
        draft.replace(self.warehouse.database)


def _build(db, models):
    for model in models:
        db.execute(f"create table {model} as {model_sql(model)}")


def _write(db, tables):
    for name, table in tables.items():
        db.from_arrow(table).create(name)


def keys_of(loaded):
    return loaded.rows.raw_registrations["registration_key"].to_pylist() + loaded.rows.raw_scans["scan_key"].to_pylist()
