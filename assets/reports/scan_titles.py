"""The job titles on scans. A run leaves them unread, so that a new scan file makes no table of people stale."""

from duckdb import DuckDBPyConnection

from badgelink.assets.normalising import load_seeds, model_sql

_UNREAD = "select distinct job_title from scans anti join job_titles using (job_title) where job_title is not null"


def read_scan_titles(db: DuckDBPyConnection) -> None:
    """Make `job_titles` show this connection the titles of `scans` too, read by the same model."""
    if len(db.sql(_UNREAD)):
        load_seeds(db)
        titles = f"with int_titles as ({_UNREAD}) from ({model_sql('job_titles', given=('int_titles',))})"
        db.register("job_titles", db.sql(f"from job_titles union by name from ({titles})").to_arrow_table())
