"""An edition's gate log, which takes the place of the check-ins in its export."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.app.simulator.chance import Dice
from badgelink.app.simulator.exports import DAY, Export

CHECKED_IN = "Checked In At"


def with_gate_log(rng: np.random.Generator, export: Export) -> tuple[Export, pa.Table]:
    """The export without its check-ins, and the log. Some come back the next day, and some go out for lunch."""
    came = export.rows[CHECKED_IN].is_valid().to_numpy()
    dice = Dice(rng, len(came))
    stays, lunches = came & dice.chance(0.25), came & dice.chance(0.15)
    arrivals = export.rows[CHECKED_IN].cast(pa.timestamp("s"))
    entries = [
        pa.table({"Registration ID": export.rows["Registration ID"], "Scan Time": pc.add(arrivals, later)}).filter(who)
        for who, seconds in ((came, 0), (lunches, DAY // 12), (stays, DAY))
        for later in [pa.scalar(seconds, pa.duration("s"))]
    ]
    truth = export.truth.set_column(export.truth.column_names.index("true_days"), "true_days", [came * 1 + stays])
    return Export(export.rows.drop_columns(CHECKED_IN), truth), pa.concat_tables(entries).sort_by("Scan Time")
