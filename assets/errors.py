"""The one kind of error that users see."""


class BadgelinkError(Exception):
    """Something that the user can put right. The message names the cause and the remedy, and no person."""


def is_interruption(error: BaseException) -> bool:
    """Ctrl-C, which DuckDB turns into an error of its own when a query is running."""
    return isinstance(error, KeyboardInterrupt) or str(error) == "Query interrupted"
