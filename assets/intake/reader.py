"""An edition's folder as four tables. Every row that is read is either accepted or set aside with a reason."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.intake.choosing import read_exports
from badgelink.assets.intake.editions import Edition, SourceFile
from badgelink.assets.intake.exhibitors import assign
from badgelink.assets.intake.exports import Export
from badgelink.assets.intake.gate_logs import with_gate_logs
from badgelink.assets.intake.repeats import settle
from badgelink.assets.intake.seats import standing_seats, with_seats
from badgelink.assets.intake.tables import SCHEMAS, table_of
from badgelink.assets.intake.updates import apply_updates
from badgelink.assets.settings import Settings

_ID_COLUMNS = {"registrations": "registration_id", "scans": "scan_id"}
_UNREAD: dict[str, object] = {"kind": "other", "rows_read": 0, "rows_accepted": 0, "rows_rejected": 0}


@dataclass(frozen=True)
class EditionRows:
    raw_registrations: pa.Table
    raw_scans: pa.Table
    rejected_rows: pa.Table
    source_files: pa.Table


def read_edition(edition: Edition, settings: Settings) -> EditionRows:
    exports, unread = read_exports(edition, settings)
    exports |= _with_exhibitors({file: each for file, each in exports.items() if file.kind == "scans"}, settings)
    place = {"show": edition.show, "edition": edition.name}
    parts = {name: [schema.empty_table()] for name, schema in SCHEMAS.items()}
    repeated: Counter[str] = Counter()
    renamed: Counter[str] = Counter()
    outdated: dict[str, str] = {}
    for kind, files in _lists(exports):
        updated = apply_updates(files, _ID_COLUMNS[kind])
        settled = settle(updated.rows, _ID_COLUMNS[kind])
        dropped = pa.concat_tables([updated.replaced, settled.repeats])
        repeats = dict(zip(dropped.column_names, dropped.columns, strict=True))
        parts[f"raw_{kind}"].append(settled.rows)
        parts["rejected_rows"].append(table_of("rejected_rows", len(dropped), repeats, place))
        repeated.update({n["values"]: n["counts"] for n in pc.value_counts(repeats["source_file"]).to_pylist()})
        renamed.update(settled.renamed)
        outdated |= updated.notes
    named = pa.concat_tables(parts["raw_registrations"])
    seats = standing_seats([each.seats for each in exports.values() if len(each.seats)], named)
    if edition.only("checkins").files:
        tickets, logs, unread_logs = with_gate_logs(edition, settings, pa.concat_tables([named, seats]))
        parts["raw_registrations"], seats = [tickets[: len(named)]], tickets[len(named) :]
        exports, unread = exports | logs, unread | unread_logs
    for file, export in exports.items():
        rejects = {"source_line": list(export.rejects), "reason": list(export.rejects.values())}
        parts["rejected_rows"].append(
            table_of("rejected_rows", len(export.rejects), rejects, place | {"source_file": file.name})
        )
    found = {file: _UNREAD | {"note": reason} for file, reason in unread.items()}
    for file, export in exports.items():
        found[file] = _account(file, export, repeated[file.name], renamed[file.name], outdated.get(file.name))
    accounts = [place | {"source_file": file.name} | found[file] for file in edition.files]
    parts["source_files"].append(pa.Table.from_pylist(accounts, SCHEMAS["source_files"]))
    rows = EditionRows(**{name: pa.concat_tables(tables[1:] or tables) for name, tables in parts.items()})
    return replace(rows, rejected_rows=with_seats(rows.rejected_rows, seats))


def _with_exhibitors(scans: Mapping[SourceFile, Export], settings: Settings) -> dict[SourceFile, Export]:
    assigned = assign({file.name: export.rows for file, export in scans.items()}, settings.exhibitors)
    return {
        file: replace(export, exhibitor=exhibitor, rows=rows, notes=export.notes + [note] * bool(note))
        for file, export in scans.items()
        for exhibitor, rows, note in [assigned[file.name]]
    }


def _lists(exports: Mapping[SourceFile, Export]) -> Iterator[tuple[str, dict[Path, pa.Table]]]:
    """The registrations, and then each exhibitor's scans: their kind, and their rows in each file."""
    lists: dict[tuple[str, str | None], dict[Path, pa.Table]] = defaultdict(dict)
    for file, export in exports.items():
        if file.kind == "registrations" or export.exhibitor:
            lists[file.kind, export.exhibitor][file.path] = export.rows
            continue
        numbered = pa.table({"exhibitor": export.rows["exhibitor"], "row": np.arange(len(export.rows))})
        for group in numbered.group_by("exhibitor", use_threads=False).aggregate([("row", "list")]).to_pylist():
            lists[file.kind, group["exhibitor"]][file.path] = export.rows.take(group["row_list"])
    return ((kind, files) for (kind, _), files in lists.items())


def _account(file: SourceFile, export: Export, repeated: int, renamed: int, outdated: str | None) -> dict[str, object]:
    shared = f"Rows that share an id with a different row, and were kept under a longer id: {renamed:,}."
    return {
        "kind": file.kind,
        "exhibitor": export.exhibitor,
        "rows_read": export.rows_read,
        "rows_accepted": len(export.rows) - repeated,
        "rows_rejected": len(export.rejects) + repeated,
        "columns_read": export.columns_read,
        "columns_ignored": export.columns_ignored or None,
        "note": " ".join(filter(None, [*export.notes, outdated, shared if renamed else None])) or None,
    }
