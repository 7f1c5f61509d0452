"""An edition's exports as rows."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.intake.editions import Edition
from badgelink.assets.intake.fields import NAMES
from badgelink.assets.intake.sheets import read_sheet
from badgelink.assets.intake.tables import SCHEMAS
from badgelink.assets.settings import Settings

SYNONYMS = {"mobile": "phone", "name": "full_name"}


@dataclass(frozen=True)
class EditionRows:
    raw_registrations: pa.Table
    raw_scans: pa.Table
    rejected_rows: pa.Table
    source_files: pa.Table


def read_edition(edition: Edition, settings: Settings) -> EditionRows:
    parts = {name: [schema.empty_table()] for name, schema in SCHEMAS.items()}
    named = {heading: field for field, heading in settings.columns_for(edition.show, edition.name).items()}
    for file in edition.files:
        if file.kind == "other":
            continue
        sheet = read_sheet(file.path)
        size = len(sheet)
        place = {"show": edition.show, "edition": edition.name, "source_file": file.name}
        columns = {name: pa.repeat(value, size) for name, value in place.items()}
        columns["exhibitor"] = pa.repeat(file.exhibitor, size)
        columns["source_line"] = pa.array(np.arange(2, size + 2))
        for heading in sheet.column_names:
            key = heading.lower().replace(" ", "_")
            columns[named.get(heading) or SYNONYMS.get(key, key)] = sheet[heading]
        if settings.extra and file.kind == "registrations":
            extras = pa.concat_arrays([sheet[heading].combine_chunks() for heading in sorted(settings.extra)])
            by_row = extras.take(np.arange(len(extras)).reshape(len(settings.extra), size).T.ravel())
            columns["extras"] = pa.FixedSizeListArray.from_arrays(by_row, len(settings.extra))
        columns["is_cancelled"] = pa.repeat(False, size)
        schema = SCHEMAS[f"raw_{file.kind}"]
        rows = pa.table([columns.get(name, pa.nulls(size)) for name in schema.names], names=schema.names).cast(schema)
        unusable = pc.is_null(pc.coalesce(*(rows[name] for name in NAMES)))
        rejected = rows.select(SCHEMAS["rejected_rows"].names[:-1]).filter(unusable)
        parts["rejected_rows"].append(rejected.append_column("reason", pa.repeat("no name", len(rejected))))
        parts[f"raw_{file.kind}"].append(rows.filter(pc.invert(unusable)))
        counts = {"rows_read": size, "rows_accepted": size - len(rejected), "rows_rejected": len(rejected)}
        parts["source_files"].append(
            pa.Table.from_pylist([place | counts | {"kind": file.kind}], SCHEMAS["source_files"])
        )
    return EditionRows(**{name: pa.concat_tables(tables) for name, tables in parts.items()})
