"""An edition's folder as four tables. Every row that is read is either accepted or set aside with a reason."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.intake.editions import SUFFIXES, Edition, SourceFile
from badgelink.assets.intake.exports import Export, read_export
from badgelink.assets.intake.repeats import settle
from badgelink.assets.intake.tables import SCHEMAS, table_of
from badgelink.assets.settings import Settings

_ID_COLUMNS = {"registrations": "registration_id", "scans": "scan_id"}


@dataclass(frozen=True)
class EditionRows:
    raw_registrations: pa.Table
    raw_scans: pa.Table
    rejected_rows: pa.Table
    source_files: pa.Table


def read_edition(edition: Edition, settings: Settings) -> EditionRows:
    exports = {file: read_export(edition, file, settings) for file in edition.files if file.kind != "other"}
    place = {"show": edition.show, "edition": edition.name}
    parts = {name: [schema.empty_table()] for name, schema in SCHEMAS.items()}
    lists: dict[tuple[str, str | None], list[pa.Table]] = defaultdict(list)
    for file, export in exports.items():
        lists[file.kind, file.exhibitor].append(export.rows)
        rejects = {"source_line": list(export.rejects), "reason": list(export.rejects.values())}
        parts["rejected_rows"].append(
            table_of("rejected_rows", len(export.rejects), rejects, place | {"source_file": file.name})
        )
    repeated: Counter[str] = Counter()
    renamed: Counter[str] = Counter()
    for (kind, _), tables in lists.items():
        settled = settle(pa.concat_tables(tables), _ID_COLUMNS[kind])
        repeats = dict(zip(settled.repeats.column_names, settled.repeats.columns, strict=True))
        parts[f"raw_{kind}"].append(settled.rows)
        parts["rejected_rows"].append(table_of("rejected_rows", len(settled.repeats), repeats, place))
        repeated.update({n["values"]: n["counts"] for n in pc.value_counts(repeats["source_file"]).to_pylist()})
        renamed.update(settled.renamed)
    accounts = [
        place | _account(file, exports.get(file), repeated[file.name], renamed[file.name]) for file in edition.files
    ]
    parts["source_files"].append(pa.Table.from_pylist(accounts, SCHEMAS["source_files"]))
    return EditionRows(**{name: pa.concat_tables(tables[1:] or tables) for name, tables in parts.items()})


def _account(file: SourceFile, export: Export | None, repeated: int, renamed: int) -> dict[str, object]:
    account = {"source_file": file.name, "kind": file.kind, "exhibitor": file.exhibitor}
    if export is None:
        return account | {"rows_read": 0, "rows_accepted": 0, "rows_rejected": 0, "note": _why_not_read(file)}
    shared = [f"Rows that share an id with a different row, and were kept under a longer id: {renamed:,}."]
    return account | {
        "rows_read": export.rows_read,
        "rows_accepted": len(export.rows) - repeated,
        "rows_rejected": len(export.rejects) + repeated,
        "columns_read": export.columns_read,
        "columns_ignored": export.columns_ignored or None,
        "note": " ".join(export.notes + (shared if renamed else [])) or None,
    }


def _why_not_read(file: SourceFile) -> str:
    if file.path.suffix.lower() in SUFFIXES:
        return "Not read: an export's name starts with 'registrations', or it lies directly in the folder 'scans'."
    return f"Not read: an export is saved as one of {', '.join(SUFFIXES)}."
