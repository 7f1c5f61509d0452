"""The facts of a run. The terminal and report.html both tell them, and must never disagree."""

from dataclasses import dataclass, replace
from datetime import datetime

from duckdb import DuckDBPyConnection

from badgelink.assets.fields import CONTACTS
from badgelink.assets.reports.attention import Notice, notices, retention_notices
from badgelink.assets.reports.precision import Verdict, verdict
from badgelink.assets.text import aligned, counted, printable
from badgelink.assets.warehouse import Warehouse

_LARGEST = 10
_FIGURES = f"""
    select version, built_at, merge_at, review_at, files.*, (select count(*) from review_queue) as doubtful_pairs,
        (select count(*) from registration_people where "show" = '{CONTACTS}') as contacts,
        (select count(distinct hash(person_id, "show", edition)) from registration_people where "show" != '{CONTACTS}')
            as people_at_editions,
        (select count(*) from people where registration_count = 0) as unregistered_people
    from run_info, (
        select
            count(distinct "show") filter (is_attended) as shows,
            count(distinct ("show", edition)) filter (is_attended) as editions,
            coalesce(sum(rows_read), 0)::bigint as rows_read,
            coalesce(sum(rows_rejected), 0)::bigint as rows_set_aside
        from (select *, kind = 'registrations' and rows_accepted > 0 and "show" != '{CONTACTS}' as is_attended
            from source_files)
    ) as files
"""
_SIZES = f"""
    select size, count(*), min(person_id, {_LARGEST})
    from (select person_id, count(*) as size from registration_people where "show" != '{CONTACTS}' group by all)
    group by size order by size
"""
_UNCONFIRMED = """
    select count(*) from scored_pairs
    where outcome = 'merged' and model != 'same employer' and 1 not in (work_email_level, webmail_level, phone_level)
"""
_LAYOUTS = """
    select list(source_file order by source_file), columns_read, columns_ignored
    from source_files where columns_read is not null group by kind, columns_read, columns_ignored order by kind, 1
"""


@dataclass(frozen=True)
class Layout:
    """Files whose columns were understood alike."""

    files: list[str]
    columns_read: str
    columns_ignored: str | None


@dataclass(frozen=True)
class Summary:
    version: str
    built_at: datetime
    merge_at: float
    review_at: float
    shows: int
    editions: int
    rows_read: int
    rows_set_aside: int
    people_by_size: dict[int, int]  # how many people have each number of registrations
    largest: list[tuple[str, int]]  # person ids, with their number of registrations
    people_at_editions: int  # each person counted once for each edition
    doubtful_pairs: int
    contacts: int
    unregistered_people: int  # known only as contacts, and not among `people`
    scans: dict[str, int]  # by status
    verdict: Verdict
    notices: list[Notice]
    layouts: list[Layout]

    @property
    def people(self) -> int:
        return sum(self.people_by_size.values())

    @property
    def registrations(self) -> int:
        return sum(size * people for size, people in self.people_by_size.items())

    @property
    def duplicates(self) -> int:
        """Registrations beyond a person's first at one edition."""
        return self.registrations - self.people_at_editions

    @property
    def returns(self) -> int:
        """The editions that people registered for beyond their first."""
        return self.people_at_editions - self.people

    @property
    def questions(self) -> int:
        return self.doubtful_pairs + self.scans["review"]


def summarise(db: DuckDBPyConnection, warehouse: Warehouse) -> Summary:
    [figures] = db.sql(_FIGURES).to_arrow_table().to_pylist()
    sizes = db.execute(_SIZES).fetchall()
    scans = dict(db.execute("select status, count(*) from scan_matches group by all").fetchall())
    return Summary(
        **figures,
        people_by_size={size: people for size, people, _ in sizes},
        largest=[(person, size) for size, _, some in reversed(sizes) for person in some][:_LARGEST],
        scans={status: scans.get(status, 0) for status in ("matched", "review", "unmatched")},
        verdict=verdict_in_full(db, warehouse),
        notices=[*retention_notices(db, warehouse), *notices(db)],
        layouts=[Layout(*layout) for layout in db.execute(_LAYOUTS).fetchall()],
    )


def verdict_in_full(db: DuckDBPyConnection, warehouse: Warehouse) -> Verdict:
    """Until labels measure the precision, say for which merges the model's own estimate is least to be trusted."""
    found = verdict(db, warehouse)
    if found.precision or not (unconfirmed := db.execute(_UNCONFIRMED).fetchall()[0][0]):
        return found
    doubt = f"Mistakes are likeliest in the {counted(unconfirmed, 'merge')} with no employer, email or phone in common."
    return replace(found, message=f"{found.message} {doubt}")


def summary_text(summary: Summary) -> str:
    """The long part comes first, so that the result is what stays on the screen."""
    lines = ["Columns"]
    for layout in summary.layouts:
        others = len(layout.files) - 1
        lines.append(f"  {layout.files[0]}" + (f" and {counted(others, 'file')} like it" if others else ""))
        lines.append(f"    {layout.columns_read}")
        lines += [f"    not used: {layout.columns_ignored}"] if layout.columns_ignored else []
    lines = [*map(printable, lines), "", aligned(_figures(summary), ">", indent=""), printable(summary.verdict.message)]
    if summary.notices:
        lines += ["", "Needs attention"]
    for notice in summary.notices:
        lines += [f"  {printable(notice.text)}", *(f"    {printable(detail)}" for detail in notice.details)]
    return "\n".join(lines)


def _figures(summary: Summary) -> list[tuple[str, str]]:
    scope = f"{counted(summary.editions, 'edition')} of {counted(summary.shows, 'show')}"
    rows = [
        (summary.registrations, "registration", "registrations", f" in {scope}"),
        (summary.people, "person", "people", ""),
        (summary.returns, "return", "returns", " to another edition or show"),
        (summary.duplicates, "duplicate", "duplicates", " merged within an edition"),
        (summary.questions, "question", "questions", " for `badgelink review`" if summary.questions else " for review"),
    ]
    if scans := sum(summary.scans.values()):
        fates = ": {matched:,} matched, {review:,} in review, {unmatched:,} unmatched".format(**summary.scans)
        rows.insert(-1, (scans, "scan", "scans", fates))
    if summary.contacts:
        others = (
            f", among them {counted(summary.unregistered_people, 'more person', 'more people')} who never registered"
        )
        rows.insert(-1, (summary.contacts, "contact", "contacts", others))
    return [(f"{count:,}", (one if count == 1 else many) + rest) for count, one, many, rest in rows]
