"""Small portfolios and views of a warehouse, for the tests of running and refreshing."""

import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from uuid import uuid4

import dagster as dg

from badgelink.assets.settings import load_settings
from badgelink.assets.warehouse import Warehouse
from badgelink.assets.working.opening import open_work
from badgelink.assets.working.steps import asset_key
from badgelink.orchestration.definitions import definitions_for
from badgelink.orchestration.instance import history_held_open

HEADER = "registration_id,first_name,last_name,email,company\n"
BROKEN = '1,"Ada,Quill,,\n2,Bo,Rook,,'  # a quotation mark that nothing closes
SILENT = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
_GIVEN, _SURNAMES = ["Ada", "Bo", "Cyrus", "Dilys", "Emeka"], ["Quill", "Rook", "Sandoval", "Tremblay", "Umarov"]


def visitors(count, first=0):
    """Rows of different people, the same for the same number."""
    people = [(number, _GIVEN[number % 5], _SURNAMES[number // 5 % 5]) for number in range(first, first + count)]
    return [f"{n},{given},{surname},{given}.{surname}@firm{n}.example,Firm {n}" for n, given, surname in people]


def write_export(data, edition, rows, name="registrations.csv"):
    path = data / edition / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(HEADER + "".join(f"{row}\n" for row in rows))
    return path


def editions_of(data):
    return sorted(f"{folder.parent.name}/{folder.name}" for folder in data.glob("*/*") if folder.is_dir())


def query(warehouse, sql):
    with warehouse.read() as db:
        return db.sql(sql).fetchall()


def published(warehouse):
    """The registrations of each edition."""
    return dict(query(warehouse, """select "show" || '/' || edition, count(*) from registrations group by all"""))


def people(warehouse):
    """Who is one person with whom, whatever their ids."""
    rows = "registration_people join registrations using (registration_key)"
    return query(
        warehouse, f"select list_sort(list((source_file, source_line))) from {rows} group by person_id order by 1"
    )


def files_holding(folder, text):
    return {path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()}


def eventually(find, what, seconds=240):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.5)
    return found


def history(warehouse):
    return dg.DagsterInstance.from_config(str(warehouse.folder / "dagster"))


def materialised(instance, runs):
    """The (asset, partition) pairs that these runs recorded."""
    kind = dg.DagsterEventType.ASSET_MATERIALIZATION
    events = [entry.asset_materialization for run in runs for entry in instance.all_logs(run.run_id, kind)]
    return {(event.asset_key.path[-1], event.partition) for event in events}


@dataclass
class Deployment:
    """The definitions on an instance, with the test in the daemon's place."""

    data: Path
    warehouse: Warehouse
    instance: dg.DagsterInstance
    cursor: str | None = None

    @cached_property
    def definitions(self):
        return definitions_for(self.data, self.warehouse)

    def work(self):
        return open_work(self.data, self.warehouse, load_settings(self.data))

    def sense(self):
        """One tick of the sensor."""
        definitions = self.definitions
        context = dg.build_sensor_context(self.instance, self.cursor, definitions=definitions)
        tick = definitions.sensors[0].evaluate_tick(context)
        self.cursor = tick.cursor
        return tick

    def settle(self):
        """The tick after the one that first sees a change."""
        self.sense()
        return self.sense()

    def fire(self):
        """One tick of the schedule."""
        definitions = self.definitions
        context = dg.build_schedule_context(self.instance, repository_def=definitions.get_repository_def())
        return definitions.schedules[0].evaluate_tick(context)

    def launch(self, tick):
        return [self.run(each.asset_selection, each.tags, each.run_config) for each in tick.run_requests]

    def materialise(self, *names, edition=None, **config):
        tags = {"dagster/partition": edition} if edition else {}
        return self.run([*map(asset_key, names)] or None, tags, {"resources": {"badgelink": {"config": config}}})

    def run(self, selection, tags, config):
        job, run_id = self.definitions.resolve_job_def("badgelink_refresh"), str(uuid4())
        with history_held_open(self.instance, run_id):
            return job.execute_in_process(
                {**config, **SILENT},
                self.instance,
                asset_selection=selection,
                tags=tags,
                raise_on_error=False,
                run_id=run_id,
            )

    def status(self, asset):
        """Each partition as the UI colours it."""
        spec = self.definitions.resolve_assets_def(asset_key(asset)).get_asset_spec(asset_key(asset))
        editions = self.instance.get_dynamic_partitions(spec.partitions_def.name)
        found = self.instance.get_status_by_partition(spec.key, editions, spec.partitions_def)
        return {edition: status and status.value for edition, status in found.items()}
