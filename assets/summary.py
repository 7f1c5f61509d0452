"""The facts of a run. The terminal and report.html both tell them, and must never disagree."""

from dataclasses import dataclass
from datetime import datetime

from duckdb import DuckDBPyConnection

from badgelink.assets.audit import Verdict, verdict
from badgelink.assets.reports.attention import Notice, notices
from badgelink.assets.reports.text import aligned, counted, printable
from badgelink.assets.warehouse import Warehouse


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
    registrations: int
    people: int
    doubtful_pairs: int
    scans: dict[str, int]  # by status
    verdict: Verdict
    notices: list[Notice]
    layouts: list[Layout]

    @property
    def duplicates(self) -> int:
        """Registrations beyond each person's first."""
        return self.registrations - self.people

    @property
    def questions(self) -> int:
        return self.doubtful_pairs + self.scans["review"]


def summarise(db: DuckDBPyConnection, warehouse: Warehouse) -> Summary:
    [figures] = db.execute("""
        select version, built_at, merge_at, review_at, files.*,
            (select count(*) from registration_people), (select count(*) from people), (select count(*) from review_queue)
        from run_info, (
            select
                count(distinct "show") filter (rows_accepted > 0),
                count(distinct ("show", edition)) filter (rows_accepted > 0),
                coalesce(sum(rows_read), 0),
                coalesce(sum(rows_rejected), 0)
            from source_files where kind != 'other'
        ) as files
    """).fetchall()
    scans = dict(db.execute("select status, count(*) from scan_matches group by all").fetchall())
    layouts = db.execute("""
        select list(source_file order by source_file), columns_read, columns_ignored
        from source_files where columns_read is not null group by kind, columns_read, columns_ignored order by kind, 1
    """).fetchall()
    names = Summary.__dataclass_fields__
    return Summary(
        **dict(zip(names, figures, strict=False)),
        scans={status: scans.get(status, 0) for status in ("matched", "review", "unmatched")},
        verdict=verdict(db, warehouse),
        notices=notices(db),
        layouts=[Layout(*layout) for layout in layouts],
    )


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
        (summary.duplicates, "duplicate", "duplicates", " merged"),
        (summary.questions, "question", "questions", " for `badgelink review`" if summary.questions else " for review"),
    ]
    if scans := sum(summary.scans.values()):
        fates = ": {matched:,} matched, {review:,} in review, {unmatched:,} unmatched".format(**summary.scans)
        rows.insert(3, (scans, "scan", "scans", fates))
    return [(f"{count:,}", (one if count == 1 else many) + rest) for count, one, many, rest in rows]
