"""What a run must not pass over in silence: input that was not used, and anything the model had to work around."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from badgelink.assets.last_run import extra_headings, run_settings
from badgelink.assets.store.retention.due import find_due
from badgelink.assets.store.retention.period import period_of
from badgelink.assets.text import capital, counted, listed
from badgelink.assets.warehouse import Warehouse


@dataclass(frozen=True)
class Notice:
    text: str  # commands and tables stand in backticks
    details: list[str] = field(default_factory=list)


def notices(db: DuckDBPyConnection) -> list[Notice]:
    finders = (_files, _rows, _lone_scans, _edition_order, _unrecorded, _decisions, _model, _extras, _titles)
    return [notice for find in finders for notice in find(db)]


def retention_notices(db: DuckDBPyConnection, warehouse: Warehouse) -> list[Notice]:
    if (retention := run_settings(db).retention) is None:
        return []
    with db.cursor() as work:  # its temporary tables go when it closes
        due = find_due(work, period_of(warehouse, retention.months))
    return [Notice(due.request)] if due.needs_confirming else []


def _column(db: DuckDBPyConnection, query: str) -> list:
    return [row[0] for row in db.execute(query).fetchall()]


def _files(db: DuckDBPyConnection) -> Iterator[Notice]:
    if refused := _column(db, "select unnest(editions_not_loaded) from run_info"):
        yield Notice("Broken or short of rows, and left as last loaded. `badgelink run` says why.", refused)
    if strays := _column(db, "select unnest(stray_files) from run_info order by all"):
        yield Notice(f"Not read, being outside any show's edition folder: {counted(len(strays), 'file')}.", strays)
    noted = db.execute("""
        select coalesce(note, if(kind = 'other', 'not read', 'no rows')), list(source_file order by source_file)
        from source_files where note is not null or rows_read = 0 group by all order by all
    """).fetchall()
    for note, files in noted:
        if len(files) == 1:
            yield Notice(f"{files[0]}: {note.removesuffix('.')}.")
        else:
            yield Notice(f"{counted(len(files), 'file')}: {note.removesuffix('.')}.", files)


def _rows(db: DuckDBPyConnection) -> Iterator[Notice]:
    reasons = db.execute("""
        select reason, count(*), min((source_file, source_line)) from rejected_rows group by all order by 2 desc, 1
    """).fetchall()
    if reasons:
        total = counted(sum(count for _, count, _ in reasons), "row")
        details = [f"{capital(why)}: {count:,}, first at {file} line {line}" for why, count, (file, line) in reasons]
        yield Notice(f"Set aside: {total}, listed in the table `rejected_rows`.", details)


def _lone_scans(db: DuckDBPyConnection) -> Iterator[Notice]:
    editions = """
        select concat_ws('/', "show", edition) from source_files group by all
        having bool_or(kind = 'scans' and rows_accepted > 0)
            and not bool_or(kind = 'registrations' and rows_accepted > 0)
        order by all
    """
    for edition in _column(db, editions):
        yield Notice(
            f"{edition} has scans but no registrations, so none could be matched. Add its registration export."
        )


def _edition_order(db: DuckDBPyConnection) -> Iterator[Notice]:
    untold = """select "show", list(edition order by position) from editions where not is_order_known group by all"""
    for show, editions in sorted(db.execute(untold).fetchall()):
        yield Notice(
            f"Neither dates nor names tell the order of {listed(editions)} at {show}, so they have no returners and no "
            f'retention. In the settings, under [shows."{show}"], list them as `order = [...]`, the earliest first.'
        )


def _unrecorded(db: DuckDBPyConnection) -> Iterator[Notice]:
    editions = """select concat_ws('/', "show", edition), unrecorded_people from edition_attendance"""
    if found := db.execute(f"{editions} where unrecorded_people > 0 order by all").fetchall():
        details = [f"{edition}: {counted(people, 'person', 'people')}" for edition, people in found]
        yield Notice("Check-ins are recorded for only part of an edition, and the rest count as no visitors.", details)


def _decisions(db: DuckDBPyConnection) -> Iterator[Notice]:
    if reasons := _column(db, "select distinct reason from decision_conflicts order by all"):
        yield Notice("Some decisions could not be applied in full. `badgelink decide list` shows which.", reasons)


def _model(db: DuckDBPyConnection) -> Iterator[Notice]:
    notes = "select note, string_agg(model, ', ' order by model) from model_fits where note is not null group by all"
    for note, models in sorted(db.execute(notes).fetchall()):
        yield Notice(f"Model for {models}: {note.removesuffix('.')}.")


def _extras(db: DuckDBPyConnection) -> Iterator[Notice]:
    """Whoever adds a field expects it to count in full, and must hear when it does not."""
    acted = db.execute(
        """
        select first_field, second_field, remedy, reason from dependence_audit
        where remedy != 'none' and list_has_any(?::varchar[], [first_field, second_field]) order by all
        """,
        [extra_headings(db)],
    ).fetchall()
    if acted:
        details = [f"{first} and {second} ({remedy}): {reason}" for first, second, remedy, reason in acted]
        yield Notice("Some [extra] fields repeat other evidence, which the model counts once.", details)


def _titles(db: DuckDBPyConnection) -> Iterator[Notice]:
    # A title that only one or two people give could be somebody's name, typed into the wrong box.
    unknown = db.execute("""
        select min(job_title), count(distinct (given_key, surname_key)) as people
        from registrations semi join (from job_titles where seniority is null and buying_role is null) using (job_title)
        where title_key is not null
        group by title_key having people >= 3 order by people desc, 1 limit 10
    """).fetchall()
    if unknown:
        details = [f"{title}: {people:,} people" for title, people in unknown]
        yield Notice("The commonest job titles that no rule knows. [titles] in the settings can explain them.", details)
