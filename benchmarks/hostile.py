"""Data shaped to overflow a block: half of all rows share one name, one employer or one email address."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from badgelink.assets.intake.sheets import read_sheet
from benchmarks.subjects import Bench, Subject, Table

SHAPES: dict[str, dict[str, str]] = {
    "nothing": {},
    "one name": {"First Name": "Wei", "Last Name": "Wang"},
    "one employer": {"Company": "Everyone Holdings Ltd"},
    "one email": {"Email": "bookings@agency.example"},
}


def overwrite_half(subject: Subject, values: dict[str, str]) -> None:
    for path in subject.data.glob("*/*/registrations.csv"):
        table: pa.Table = read_sheet(path)
        is_even = np.arange(len(table)) % 2 == 0
        for heading, value in values.items():
            table = table.set_column(
                table.column_names.index(heading), heading, pc.if_else(is_even, value, table[heading])
            )
        pyarrow.csv.write_csv(table, path)


def hostile(bench: Bench, sharing: int, mix: str) -> Table:
    table: Table = [("shared", "seconds", "of the usual", "peak GB", "largest person", "precision", "recall")]
    usual = 0.0
    for shape, values in SHAPES.items():
        subject = bench.simulated(2 * sharing, mix)
        overwrite_half(subject, values)
        warehouse, cost = subject.first_run
        usual = usual or cost.seconds
        with warehouse.read() as db:
            [(largest,)] = db.execute("select max(registration_count) from people").fetchall()
        figures = subject.score(warehouse.database)
        costs = f"{cost.seconds:.1f}", f"{cost.seconds / usual:.2f}", f"{cost.gigabytes:.2f}"
        table.append((shape, *costs, f"{largest:,}", f"{figures['precision']:.4f}", f"{figures['recall']:.4f}"))
    return table
