"""What becomes of the rows listed in a table `marked`: they are erased, or they lose a borrowed email."""

from collections.abc import Iterable

REASON = "erased on request"
EXPIRED = "past the retention period"

_AT = "(source_file, source_line) in (select (source_file, source_line) from marked where {})"
IS_ERASED = _AT.format("is_erased")
_HAS_BORROWED_EMAIL = _AT.format("not is_erased")


def rows_without_marked(table: str, email_columns: Iterable[str]) -> str:
    """SQL: a table of registrations or scans, raw or staged, as it is to be."""
    emptied = ", ".join(f"if({_HAS_BORROWED_EMAIL}, null, {column}) as {column}" for column in email_columns)
    return f"select * replace ({emptied}) from {table} where not {IS_ERASED}"


def tables_without_marked(reason: str) -> dict[str, str]:
    """SQL for each table that lists rows of the input, as it is to be. `reason` is SQL too, over `marked`.

    Rows read still equal rows accepted plus rows rejected.
    """
    return {
        "rejected_rows": f"""
            from rejected_rows union all by name
            select "show", edition, source_file, source_line, {reason} as reason
            from marked join source_files using (source_file) where is_erased""",
        "source_files": """
            select f.* replace (
                rows_accepted - coalesce(gone, 0) as rows_accepted, rows_rejected + coalesce(gone, 0) as rows_rejected
            )
            from source_files f left join (
                select source_file, count(*) as gone from marked where is_erased group by all
            ) using (source_file)""",
        **{table: rows_without_marked(table, ["email"]) for table in ("raw_registrations", "raw_scans")},
    }
