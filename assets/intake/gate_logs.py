"""Gate logs say who came, and on how many days. They are matched to the edition's tickets, and then not kept."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from badgelink.assets.arrow import with_columns
from badgelink.assets.fields import SETTINGS_FILE
from badgelink.assets.intake import values
from badgelink.assets.intake.cells import Column, by_value, mask
from badgelink.assets.intake.dates import TIMESTAMP, read_dates
from badgelink.assets.intake.editions import Edition, SourceFile
from badgelink.assets.intake.exports import Export, describe
from badgelink.assets.intake.grid import Sheet
from badgelink.assets.intake.sheets import open_sheet
from badgelink.assets.intake.standing import arrivals_in
from badgelink.assets.intake.vocabulary import fold, folded, meanings, sense_of
from badgelink.assets.settings import Settings
from badgelink.assets.warehouse import connect

NOT_ADMITTED = "was not admitted"
OTHER_YEAR = "is dated in another year"
NO_TICKET = "matches no registration that stands"
SEVERAL_TICKETS = "matches the registrations of several people"

_IDS = ("registration_id", "badge_id", "email")
_SHARED = -1
# Excel drops leading zeros. Different rows with one id have had it made longer, from a tilde on.
_TICKET_KEYS = f"""
create table keys as
with keyed as (
    select place, field, ltrim(lower(split_part(id, '~', 1)), '0') as key,
        lower(concat(first_name, last_name, full_name)) as name
    from tickets unpivot (id for field in ({", ".join(_IDS)})) where not is_cancelled
)
select field, key, if(min(name) = max(name), min(place), {_SHARED}) as place, list(place) as places
from keyed group by field, key
"""
_HITS = """
select keys.field, count(distinct key) as found, (select count(distinct id) from given) as sought
from given join keys on key = ltrim(lower(id), '0') group by all
"""
_PLACES = "select place, places from given left join keys on field = ? and key = ltrim(lower(id), '0') order by row"
_STAYS = "select place, min(time) as first, count(distinct time::date) as days from entries group by place"


@dataclass(frozen=True)
class _Log:
    export: Export  # its rows are the entries that were matched: place, time
    in_doubt: list[int]  # the places of tickets that share a number which came in


def with_gate_logs(
    edition: Edition, settings: Settings, tickets: pa.Table
) -> tuple[pa.Table, dict[SourceFile, Export], dict[SourceFile, str]]:
    """Check in the `tickets`, which have the columns of `raw_registrations`, by the edition's gate logs.

    Gives those tickets, an account of each log that was read, and for each of the other logs the reason why not.
    """
    logs, unread = {}, {}
    with connect() as db:
        db.register("tickets", tickets.append_column("place", pa.arange(0, len(tickets))))
        db.execute(_TICKET_KEYS)
        for file in edition.only("checkins").files:
            log = _read(db, edition, file, settings)
            if isinstance(log, str):
                unread[file] = f"Not read: {log}"
            else:
                logs[file] = log
        if any(len(log.export.rows) for log in logs.values()):
            tickets = _checked_in(db, tickets, list(logs.values()))
    return tickets, {file: log.export for file, log in logs.items()}, unread


def _read(db: DuckDBPyConnection, edition: Edition, file: SourceFile, settings: Settings) -> _Log | str:
    """The log, or the reason why it cannot be used."""
    named = settings.columns_for(edition.show, edition.name)
    named = {field: named[field] for field in _IDS if named.get(field)}
    known = meanings("checkins").keys() | folded(named.values())
    sheet = open_sheet(file.path, lambda cell: fold(cell) in known, settings.encoding_for(file.name))
    layout = _layout(sheet, named)
    if not any(field in layout for field in (*_IDS, "any_id")):
        return f"a gate log needs a column of badge numbers or ids. Name it under [columns] in {SETTINGS_FILE}."
    cells = {field: values.code(sheet.columns[index]) for field, index in layout.items()}
    places, in_doubt = _places(db, cells, len(sheet.lines))
    if len(sheet.lines) and not places.count():
        return "under half of its numbers are this edition's badges or registration ids. Is it in the right folder?"

    times, notes = _times(sheet, layout, cells, edition, settings)
    is_admitted = _is_admitted(cells, len(sheet.lines))
    years = pc.subtract(pc.year(times), edition.year)
    faults = {
        NO_TICKET: np.ma.getmaskarray(places),
        SEVERAL_TICKETS: places.filled(0) == _SHARED,
        OTHER_YEAR: mask(pc.invert(pc.is_in(years, pa.array([0, 1, None], years.type)))),
        NOT_ADMITTED: ~is_admitted,
    }
    rejects = {int(line): reason for reason, rows in faults.items() for line in sheet.lines[rows]}
    entries = pa.table({"place": places.filled(0), "time": times}).filter(~np.any(list(faults.values()), axis=0))
    read = describe(sheet, [(index, field) for field, index in layout.items()])
    return _Log(Export(entries, rejects, len(sheet.lines), *read, [*sheet.notes, *notes], entries[:0]), in_doubt)


def _layout(sheet: Sheet, named: Mapping[str, str]) -> dict[str, int]:
    """The best column for each field. A bare "ID" may number the log's own rows, so it is the last resort."""
    keys = [fold(heading) for heading in sheet.headings]
    found = [(meanings("checkins")[key], index) for index, key in enumerate(keys) if key in meanings("checkins")]
    layout = {meaning.field: index for meaning, index in sorted(found, reverse=True)}
    layout |= {field: keys.index(fold(heading)) for field, heading in named.items() if fold(heading) in keys}
    wanted = [field for field in _IDS[:2] if field in layout] or ["email" if "email" in layout else "any_id"]
    return {field: layout[field] for field in (*wanted, "day", "time", "checked_in", "result") if field in layout}


def _places(db: DuckDBPyConnection, cells: Mapping[str, Column], size: int) -> tuple[np.ma.MaskedArray, list[int]]:
    """The place of each row's ticket, masked where it has none, and the places of the tickets that are in doubt.

    What a log calls a badge may be what the export calls an id, so the values decide which columns are compared.
    """
    places, in_doubt = np.ma.masked_all(size, np.int64), []
    for own in (field for field in (*_IDS, "any_id") if field in cells):
        db.register("given", pa.table({"row": pa.arange(0, size), "id": cells[own]}))
        fitting = [
            (field == own, found, field) for field, found, sought in db.sql(_HITS).fetchall() if 2 * found >= sought
        ]
        if fitting:
            matched = db.sql(_PLACES, params=[max(fitting)[2]]).to_arrow_table()
            found = np.ma.array(matched["place"].fill_null(0).to_numpy(), mask=mask(pc.is_null(matched["place"])))
            is_open = places.filled(_SHARED) == _SHARED
            places = np.ma.where(is_open & ~np.ma.getmaskarray(found), found, places)
            in_doubt += pc.list_flatten(matched["places"].filter(is_open & (found.filled(0) == _SHARED))).to_pylist()
    return places, in_doubt


def _times(
    sheet: Sheet, layout: Mapping[str, int], cells: Mapping[str, Column], edition: Edition, settings: Settings
) -> tuple[Column, list[str]]:
    field = next((field for field in ("day", "time", "checked_in") if field in cells), None)
    if field is None:
        never = pa.chunked_array([pa.nulls(len(sheet.lines), TIMESTAMP)])
        return never, ["It has no times, so visits are not counted."]
    heading, text = sheet.headings[layout[field]], values.dated(cells[field], cells.get("time"))
    dates = read_dates({heading: text}, edition.year, settings.dates.order)
    return dates.columns[heading], dates.notes


def _is_admitted(cells: Mapping[str, Column], size: int) -> np.ndarray:
    """A list of everybody, with a mark or a time for those who came, is a gate log too."""
    mark = next((cells[field] for field in ("checked_in", "day", "time") if field in cells), None)
    is_admitted = np.ones(size, bool) if mark is None else arrivals_in(mark)[0]
    if "result" in cells:
        is_admitted &= ~mask(by_value(cells["result"], lambda value: bool(sense_of(value, "gate")), pa.bool_()))
    return is_admitted


def _checked_in(db: DuckDBPyConnection, tickets: pa.Table, logs: list[_Log]) -> pa.Table:
    entries = pa.concat_tables(log.export.rows for log in logs)
    db.register("entries", entries)
    stays = db.sql(_STAYS).to_arrow_table()
    stays = stays.take(pc.index_in(pa.arange(0, len(tickets)), stays["place"]))
    came = mask(pc.is_valid(stays["place"])) | mask(tickets["is_checked_in"])
    is_in_doubt = np.isin(np.arange(len(tickets)), [place for log in logs for place in log.in_doubt])
    days = np.maximum(stays["days"].fill_null(0).to_numpy(), came)
    return with_columns(
        tickets,
        is_checked_in=pa.array(came, mask=is_in_doubt & ~came),
        checked_in_at=pc.min_element_wise(tickets["checked_in_at"], stays["first"]),
        days_attended=pa.array(days, mask=np.full(len(days), entries["time"].null_count > 0)),
    )
