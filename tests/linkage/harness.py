"""Links rows in this process, through the real intake and the real dbt SQL, without waiting for dbt and Dagster."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import dagster as dg
import duckdb
import pyarrow as pa

from badgelink.assets import people, profiles, scans, stints
from badgelink.assets.intake.editions import find_editions
from badgelink.assets.intake.reader import read_edition
from badgelink.assets.normalising import load_seeds, model_sql
from badgelink.assets.settings import load_settings
from badgelink.assets.store.loading import with_first_keys
from badgelink.assets.working import linking_assets

MODELS = ("registrations", "scans", "surname_frequencies", "employer_frequencies")
_DEFINED = [each for module in (profiles, stints, people, scans) for each in vars(module).values()]
ASSETS = {each.op.name: each for each in _DEFINED if isinstance(each, dg.AssetsDefinition)}
STEPS = {name: linking_assets.STEPS[name] for name in ASSETS if name in linking_assets.STEPS}  # in order
LINKS = pa.schema({"left_key": pa.int64(), "right_key": pa.int64(), "is_same": pa.bool_(), "weight": pa.float64()})


def step_inputs(settings, decisions, labels):
    return {"extra": settings.extra, **settings.model.model_dump(), "decisions": decisions, "labels": labels}


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(heading for row in rows for heading in row)))
        writer.writeheader()
        writer.writerows(rows)


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def stage(data):
    db, settings = duckdb.connect(), load_settings(data)
    editions = [with_first_keys(read_edition(edition, settings)) for edition in find_editions(data)]
    for table in ("raw_registrations", "raw_scans"):
        db.register(table, pa.concat_tables(getattr(edition, table) for edition in editions))
    load_seeds(db)
    for model in MODELS:
        db.execute(f"create table {model} as {model_sql(model)}")
    return db, settings


@dataclass
class Linked:
    db: duckdb.DuckDBPyConnection

    def rows(self, sql, *parameters):
        return self.db.execute(sql, parameters).fetchall()

    def key(self, own_id):
        return self.keys.get(own_id, 0)

    @cached_property
    def keys(self):
        sql = "select registration_id, registration_key from registrations union select scan_id, scan_key from scans"
        return dict(self.rows(sql))

    @property
    def people(self):
        found = defaultdict(set)
        for registration, person in self.rows("select registration_id, person_id from registration_people"):
            found[person].add(registration)
        return {frozenset(person) for person in found.values()}

    def are_one(self, *ids):
        return any(set(ids) <= person for person in self.people)

    def is_one_person(self, own_ids):
        """With nobody else's registration among theirs."""
        return frozenset(own_ids) in self.people

    def are_each_alone(self, own_ids):
        return {frozenset([own]) for own in own_ids} <= self.people

    def candidates(self, scan):
        sql = """select registration_id, match_probability
                 from scan_candidates join registrations using (registration_key) where scan_key = ? order by rank"""
        return self.rows(sql, self.key(scan))


def link(data, decisions=(), labels=(), **model):
    """`decisions` and `labels` are (id, id, is_same)."""
    db, settings = stage(data)
    linked = Linked(db)
    settings = settings.model_copy(update={"model": settings.model.model_copy(update=model)})
    decided, labelled = (
        pa.Table.from_pylist(
            [dict(zip(LINKS.names, (linked.key(a), linked.key(b), same, 1.0), strict=True)) for a, b, same in links],
            LINKS,
        )
        for links in (decisions, labels)
    )
    for step in STEPS.values():
        for name, table in step(db, **step_inputs(settings, decided, labelled)).items():
            db.from_arrow(table).create(name)
    for view in ("candidate_pairs", "scored_pairs", "match_weights", "model_fits"):
        db.execute(f"create view {view} as {model_sql(view)}")
    db.execute("""create table registration_people as
                  select *, cluster_key as person_id from clusters join registrations using (registration_key)""")
    db.execute(
        """create table scan_matches as
                  select scan_id, person_id, match_probability,
                      if(match_probability >= ?, 'matched', 'review') as status
                  from scan_candidates join scans using (scan_key) join registration_people using (registration_key)
                  where rank = 1""",
        [settings.model.merge_at],
    )
    return linked


def ids(case, rows):
    """A registration id for each row of a planted case."""
    return [f"{case} {n}" for n in range(len(rows))]


def row(own_id, name, email="", company="", **more):
    first, _, last = name.partition(" ")
    fields = {heading.replace("_", " "): value for heading, value in more.items()}
    return {
        "Registration ID": own_id,
        "First Name": first,
        "Last Name": last,
        "Email": email,
        "Company": company,
        **fields,
    }
