"""A file as a table of text."""

import csv
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv


def read_sheet(path: Path) -> pa.Table:
    with path.open(encoding="utf-8-sig", newline="") as file:
        headings = next(csv.reader(file))
    types = arrow_csv.ConvertOptions(column_types=dict.fromkeys(headings, pa.string()))
    table = arrow_csv.read_csv(path, convert_options=types)
    cells = [pc.utf8_trim_whitespace(column) for column in table.columns]
    return pa.table([pc.if_else(pc.equal(cell, ""), None, cell) for cell in cells], names=table.column_names)
