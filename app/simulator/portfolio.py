"""A whole simulated portfolio on disk. It is written an edition at a time, so that millions of rows fit in memory."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from badgelink.app.simulator import exports
from badgelink.app.simulator.attendance import editions_for, make_attendance
from badgelink.app.simulator.careers import make_careers
from badgelink.app.simulator.chance import Dice
from badgelink.app.simulator.employers import invented_brands, make_employers
from badgelink.app.simulator.forms import World
from badgelink.app.simulator.gates import with_gate_log
from badgelink.app.simulator.mixes import MIXES, YEARS, Mix
from badgelink.app.simulator.people import make_people
from badgelink.app.simulator.vocabulary import Vocabulary
from badgelink.assets.errors import BadgelinkError


def make_world(rng: np.random.Generator, population: int, mix: Mix) -> World:
    words, dice = Vocabulary(list(mix.countries)), Dice(rng, population)
    employers, people = make_employers(rng, population, mix, words), make_people(dice, mix, words)
    return World(rng, mix, words, employers, people, make_careers(dice, people, employers, mix, words))


def append(table: pa.Table, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    options = pyarrow.csv.WriteOptions(include_header=not path.exists())
    with path.open("ab") as file:
        pyarrow.csv.write_csv(table, file, options)


def placed(truth: pa.Table, **place: str) -> pa.Table:
    for position, (name, value) in enumerate(place.items()):
        truth = truth.add_column(position, name, pa.repeat(value, len(truth)))
    return truth


def refuse_to_overwrite(*folders: Path) -> None:
    for folder in folders:
        if folder.exists() and any(folder.iterdir()):
            raise BadgelinkError(f"{folder} is not empty, and nothing in it was touched. Name a new folder.")


def simulate(
    folder: Path, rows: int = 3000, seed: int = 1, mix: str = "english", exhibitors: int = 4, gate_logs: bool = False
) -> None:
    """Write `rows` registrations to folder/data, with scans at each show's last edition, and folder/truth."""
    data, truth = folder / "data", folder / "truth"
    refuse_to_overwrite(data, truth)
    rng = np.random.default_rng(seed)
    person, edition = make_attendance(rng, rows, MIXES[mix])
    registered = int(person.max()) + 1
    strangers = registered + np.arange(registered // 10 + 1)
    world = make_world(rng, registered + len(strangers), MIXES[mix])

    written = scanned = 0
    for number, (show, year) in enumerate(editions_for(rows)):
        visitors, place = person[edition == number], data / show / str(year)
        if not len(visitors):
            continue
        export, hall = exports.registrations(world, visitors, year, first_id=written + 1)
        if gate_logs and year == YEARS[-1]:
            # With dice of its own, so that everybody is the same with and without logs.
            export, log = with_gate_log(np.random.default_rng([seed, number]), export)
            append(log, place / "checkins.csv")
        append(export.rows, place / "registrations.csv")
        append(placed(export.truth, show=show, edition=str(year)), truth / "registrations.csv")
        written += len(visitors)
        if year < YEARS[-1] or not len(hall.person):
            continue
        for stand, brand in enumerate(invented_brands(Dice(rng, exhibitors)).to_pylist(), 1):
            exhibitor = f"{brand.lower()}-{stand}"
            export = exports.scans(world, hall, strangers, first_id=scanned + 1)
            append(export.rows, place / "scans" / f"{exhibitor}.csv")
            append(placed(export.truth, show=show, edition=str(year), exhibitor=exhibitor), truth / "scans.csv")
            scanned += len(export.rows)
