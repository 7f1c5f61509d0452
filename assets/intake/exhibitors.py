"""Whose scans each row is. Taking two exhibitors for one would give each the other's leads, so that needs evidence.

A file is the exhibitor's whose name it bears, unless it has a column that names several.
"""

import json
import re
from collections.abc import Mapping
from pathlib import PurePosixPath

import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.arrow import with_columns
from badgelink.assets.fields import NAMES, SETTINGS_FILE
from badgelink.assets.intake.cells import Column, by_value
from badgelink.assets.intake.vocabulary import sense_of

NO_EXHIBITOR = "names no exhibitor, in a file of several"
# What a browser or a file manager adds to the name of a second copy.
_COPY = re.compile(r"( ?\(\d+\)|( -)? (copy|kopie|copie|copia)( \d+)?)+$", re.IGNORECASE)
_SHARED_ROWS = 0.9  # of the shorter file, for the two to be exports of one list
_TELLING_ROWS = 3  # fewer names than this, with no times, are in two exhibitors' files by chance


def named_in(fields: Mapping[str, Column]) -> Column | None:
    """The exhibitor that each row of a scan file names, or None for a file that names none."""
    names, ids, stands = (
        column if column is not None and _names_exhibitors(column) else None
        for column in map(fields.get, ("exhibitor", "exhibitor_id", "stand"))
    )
    if names is None:
        return stands if ids is None else ids
    if ids is None:
        return names
    pairs = pa.table({"name": names, "id": ids}).group_by("name").aggregate([("id", "count_distinct")])
    namesakes = pairs.filter(pc.greater(pairs["id_count_distinct"], 1))["name"]
    return pc.if_else(pc.is_in(names, namesakes), pc.binary_join_element_wise(names, ids, " "), names)


def _names_exhibitors(column: Column) -> bool:
    """A yes or a no under "Exhibitor" says what the visitor is."""
    return any(value.isdigit() or not sense_of(value, "answers") for value in pc.unique(column).drop_null().to_pylist())


def lists_several(exhibitors: Column) -> bool:
    return bool(pc.count_distinct(exhibitors).as_py() > 1)


def own_columns(columns: Mapping[str, Column]) -> pa.Array:
    """For each row, a JSON object of its cells by heading. Blanks are left out, since they may be a rival's."""
    rows = zip(*(column.to_pylist() for column in columns.values()), strict=True)
    cells = ({heading: cell for heading, cell in zip(columns, row, strict=True) if cell} for row in rows)
    return pa.array([json.dumps(row, ensure_ascii=False) if row else None for row in cells], pa.string())


def assign(files: Mapping[str, pa.Table], renames: Mapping[str, str]) -> dict[str, tuple[str | None, pa.Table, str]]:
    """For each scan file of an edition: its exhibitor (None for several), its rows, each with theirs, and a note.

    The rows come with the exhibitor that they name, if any. `renames` is [exhibitors] of the settings.
    """
    split = {file for file, rows in files.items() if lists_several(rows["exhibitor"])}
    listed = {name for file in split for name in pc.unique(files[file]["exhibitor"]).to_pylist()}
    owners: dict[str, str] = {}
    found: dict[str, tuple[str | None, pa.Table, str]] = {}
    for file, rows in sorted(files.items(), key=lambda item: (len(_stem(item[0])), item[0])):  # an original first
        owner, note = None, ""
        if file in split:
            column = by_value(rows["exhibitor"], lambda name: renames.get(name, name), pa.string())
            note = f"It holds the scans of {pc.count_distinct(column).as_py():,} exhibitors, who are answered apart."
        else:
            named = pc.min(rows["exhibitor"]).as_py()
            owner = named if named in listed else _stem(file)
            if owner not in renames and owner not in owners.values() and named not in listed:
                owner, note = _among_lookalikes(file, files, owners)
            owner = owners[file] = renames.get(owner, owner)
            column = pa.repeat(owner, len(rows))
        found[file] = owner, with_columns(rows, exhibitor=column), note
    return found


def _among_lookalikes(file: str, files: Mapping[str, pa.Table], owners: Mapping[str, str]) -> tuple[str, str]:
    """The file's exhibitor, and a note. "Quick Copy" may be a copy of "Quick", or a print shop."""
    alike = [other for other in owners if _base(other) == _base(file)]
    for other in alike:
        if _are_one_list(files[file], files[other]):
            return owners[other], ""
    note = (
        f"Its rows are not those of {PurePosixPath(alike[0]).name}, so it counts as another exhibitor's. "
        f"If they are one, say so in {SETTINGS_FILE} under [exhibitors]."
        if alike
        else ""
    )
    return _stem(file), note


def _stem(file: str) -> str:
    return PurePosixPath(file).stem


def _base(file: str) -> str:
    return _COPY.sub("", _stem(file)).casefold()


def _are_one_list(first: pa.Table, second: pa.Table) -> bool:
    short, long = sorted(map(_scans, (first, second)), key=len)
    is_telling = short == long or len(short) >= _TELLING_ROWS or any(time for time, *_ in short)
    return is_telling and len(short & long) >= _SHARED_ROWS * len(short)


def _scans(rows: pa.Table) -> set[tuple]:
    """Who was scanned and when, in a form that survives being saved by Excel."""
    columns = [
        pc.floor_temporal(rows["scanned_at"], unit="minute"),
        pc.utf8_ltrim(rows["badge_id"], "0"),
        *(rows[name] for name in (*NAMES, "email", "registration_id")),
    ]
    return set(zip(*(column.to_pylist() for column in columns), strict=True))
