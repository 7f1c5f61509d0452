"""The workbook for marketing and sales: the page's tables for every edition, and the lists of people to write to."""

from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

from badgelink.assets.reports.sheets import write_csv, write_workbook
from badgelink.assets.text import capital

_MOST_ROWS = 25_000  # in all sheets together; a workbook is a hundred times slower to write than CSV


def write_audience_workbook(tables: Mapping[str, pa.Table], path: Path) -> list[Path]:
    """The longest tables go beside the workbook as CSV, if it would be too large with them. Gives their paths."""
    sheets, beside, rows = dict(tables), [], 0
    for name in sorted(tables, key=lambda name: len(tables[name])):
        overflow = path.with_name(f"{path.stem}-{name.replace('_', '-')}.csv")
        rows += len(tables[name])
        if rows > _MOST_ROWS:
            write_csv(tables[name], overflow)
            sheets[name] = pa.table({"note": [f"These {len(tables[name]):,} rows are in {overflow.name}."]})
            beside.append(overflow)
        else:
            overflow.unlink(missing_ok=True)  # an earlier one may list somebody who has refused since
    write_workbook({capital(name.replace("_", "-")): table for name, table in sheets.items()}, path)
    return beside
